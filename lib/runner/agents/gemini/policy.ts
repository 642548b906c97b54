import { dirname, join } from 'node:path'
import { stringify } from 'smol-toml'
import type { Edit } from '../../connect/edits.ts'
import { OWN_TOOLS } from '../../hooks/respond.ts'
import type { Link } from '../../projects.ts'
import { scriptWord } from '../../sandbox/line.ts'

const PASS = 'PASS'

/**
 * A hook cannot spare Gemini CLI's prompt, but a policy can. This one knows only the scripts that the hook writes for
 * calls that the gate allowed. It has the lowest priority, so every rule of the person's comes first.
 */
export function policyEdits(links: Link[]): Edit[] {
  const script = JSON.stringify(scriptWord(PASS))
    .slice(1, -1)
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/PASS(?='?$)/, '[0-9a-f-]{36}')
  const allow = { decision: 'allow', priority: 0, modes: ['default', 'autoEdit'] }
  const rule = [
    { toolName: 'run_shell_command', commandRegex: `${script} `, ...allow },
    { mcpName: 'beckon', toolName: OWN_TOOLS, ...allow },
  ]
  const text = `# Written by "beckon connect gemini".\n${stringify({ rule })}\n`
  const folders = new Set(links.flatMap(({ files }) => (files ? dirname(files.hooks) : [])))
  return [...folders].map((folder) => ({ file: join(folder, 'policies/beckon.toml'), text }))
}
