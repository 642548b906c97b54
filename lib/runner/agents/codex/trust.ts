import { spawn } from 'node:child_process'
import { hash } from 'node:crypto'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import type { JsonObject } from '../../../contract/common.ts'
import { canonicalJson, objectOf } from '../../../contract/json.ts'
import type { Edit } from '../../connect/edits.ts'
import { withFile } from '../../connect/files.ts'
import { JsonText } from '../../connect/json-text.ts'
import { settingIn } from '../../connect/read-setting.ts'
import { attempt } from '../../facts/real-path.ts'
import { hookCommand } from '../../hooks/types.ts'

// Codex skips a hook, in silence, unless its config.toml holds the digest that "/hooks" would have put there.

/** Codex drops their matcher before it takes the digest. */
const UNMATCHED = ['Stop', 'UserPromptSubmit', 'Interrupt']
const ASK_MS = 15_000

const configOf = (hooksFile: string): string => join(dirname(hooksFile), 'config.toml')
const isOurs = ({ command }: JsonObject): boolean => hookCommand('codex').test(String(command))
const objectsIn = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.map(objectOf) : [])

function digestsOf(file: string, text: string): { key: string; digest: string }[] {
  const events = objectOf(new JsonText(text, { comments: false }).get(['hooks']))
  return Object.entries(events).flatMap(([event, groups]) =>
    objectsIn(groups).flatMap(({ matcher, hooks }, group) =>
      objectsIn(hooks).flatMap((handler, index) => {
        if (!isOurs(handler)) return []
        const event_name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase()
        const matched = matcher === undefined || UNMATCHED.includes(event) ? {} : { matcher }
        const identity = canonicalJson({ event_name, ...matched, hooks: [{ async: false, ...handler }] })
        return { key: `${file}:${event_name}:${group}:${index}`, digest: `sha256:${hash('sha256', identity)}` }
      }),
    ),
  )
}

export const trustHooks = (file: string, text: string): Edit[] =>
  digestsOf(file, text).map(({ key, digest }) => ({
    file: configOf(file),
    path: ['hooks', 'state', key, 'trusted_hash'],
    value: digest,
  }))

/** The hooks that Codex itself finds for a folder. Null if it is not installed, or does not say. */
async function listedByCodex(folder: string): Promise<JsonObject[] | null> {
  const signal = AbortSignal.timeout(ASK_MS)
  const child = spawn('codex', ['app-server'], { cwd: folder, stdio: ['pipe', 'pipe', 'ignore'], signal })
  for (const each of [child, child.stdin]) each.on('error', () => {})
  const say = (message: object): boolean => child.stdin.write(`${JSON.stringify(message)}\n`)
  say({ id: 1, method: 'initialize', params: { clientInfo: { name: 'beckon', version: '0' } } })
  try {
    for await (const line of createInterface(child.stdout)) {
      const { id, result } = attempt(() => JSON.parse(line)) ?? {}
      if (id === 1) say({ id: 2, method: 'hooks/list', params: { cwds: [folder] } })
      if (id === 2) return result?.data?.[0]?.hooks ?? null
    }
    return null
  } finally {
    child.stdin.end()
  }
}

/** Without a folder only the settings are read. With one, an installed Codex has the last word. */
export async function untrustedHooks(file: string, config: string, folder?: string): Promise<string | null> {
  const wanted = withFile(file, (text) => digestsOf(file, text ?? ''))
  const state = objectOf(settingIn(config, 'hooks.state'))
  const listed = folder === undefined ? null : await listedByCodex(folder)
  const runs = ({ key, digest }: { key: string; digest: string }): boolean =>
    listed
      ? listed.some((hook) => hook.key === key && hook.enabled && hook.trustStatus === 'trusted')
      : objectOf(state[key]).trusted_hash === digest && objectOf(state[key]).enabled !== false
  return wanted.every(runs)
    ? null
    : 'Codex does not trust it, or has it turned off. Run "beckon connect codex" again, or mend that in /hooks.'
}
