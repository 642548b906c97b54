import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { JsonObject } from '../../../contract/common.ts'
import { attempt } from '../../facts/real-path.ts'
import { locate } from '../../hooks/locate.ts'
import { hookCommand, type Runner } from '../../hooks/types.ts'
import { cursor } from '../cursor/hook.ts'

function hasOwnHook(folder: unknown, workspace: unknown): boolean {
  const isInForce = (command: string): boolean =>
    !command.includes(' --connected') || locate('cursor', [String(workspace)]) !== null
  const read = (): boolean =>
    JSON.parse(readFileSync(join(String(folder), '.cursor/hooks.json'), 'utf8')).hooks.preToolUse.some(
      ({ command, matcher }: JsonObject) =>
        !matcher && hookCommand('cursor').test(String(command)) && isInForce(String(command)),
    )
  return attempt(read) ?? false
}

const inCursorCase = (event: string): string => event.replace(/^./, (first) => first.toLowerCase())

/** Cursor also runs Claude Code's hooks. Its calls are then gated as that agent's, unless it has a hook of its own. */
export function cursorInClaudeCode({ workspace_roots: roots, cwd }: JsonObject): Runner {
  const workspace = Array.isArray(roots) ? roots[0] : cwd
  const standsAside = [workspace, homedir()].some((folder) => hasOwnHook(folder, workspace))
  return {
    ...cursor,
    name: 'claude-code',
    // Cursor does not read `.mcp.json`, and no event here names a tool's server.
    ownToolPrefix: undefined,
    read: (event, payload) => (standsAside ? { type: 'none' } : cursor.read(inCursorCase(event), payload)),
    write: (event, reply) => (standsAside ? null : cursor.write(inCursorCase(event), reply)),
  }
}
