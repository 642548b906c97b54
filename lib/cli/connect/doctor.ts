import { exec } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { isJsonObject, type JsonObject } from '../../contract/common.ts'
import type { Project } from '../hooks/projects.ts'
import { withFile } from './changes.ts'
import { findHooks, type InstalledHook } from './hook-settings.ts'
import { JsonText } from './json-text.ts'
import { LAYOUTS } from './layouts.ts'
import { hooksTurnedOff } from './off-switch.ts'

export interface Check {
  name: string
  /** Null when it passed. */
  problem: string | null
}

/** It does nothing, but what it does cannot be worked out, so no level and no grant lets it through. */
const PROBE = 'eval "$BECKON_DOCTOR_TEST" # A test by beckon doctor. It withdraws itself.'
const PROBE_MS = 30_000
const SPARE_SECONDS = 10

function settingsProblem({ runner }: Project, json: JsonText, { handler, entry }: InstalledHook): string | null {
  const { second, byteOrderMark } = LAYOUTS[runner]
  const again = `Run "beckon connect ${runner}" again.`
  if (!byteOrderMark && json.text.startsWith('\uFEFF')) return `A byte order mark hides the file. ${again}`
  if (!/^(?:\.?\*)?$/.test(String(entry.matcher ?? '')) || handler.if) return `It sees only some tools. ${again}`
  if (handler.async) return `It runs in the background, where it cannot block. ${again}`
  const wait = Number(/--wait[ =](\d+)/.exec(String(handler.command))?.[1])
  const inTime = Number(handler.timeout) / second >= wait + SPARE_SECONDS
  return inTime ? null : `The runner could give up on it while it waits, and let the call through. ${again}`
}

function denialIn(stdout: string): string | null {
  try {
    const { hookSpecificOutput: inner, ...outer }: JsonObject = JSON.parse(stdout)
    const said = { ...outer, ...(isJsonObject(inner) ? inner : {}) }
    if ((said.permissionDecision ?? said.decision ?? said.permission) !== 'deny') return null
    return String(said.permissionDecisionReason ?? said.reason ?? said.agent_message)
  } catch {
    return null
  }
}

/** Runs the command as the runner would. The problem is null if it prints a denial whose reason matches `expected`. */
function denies(command: string, cwd: string, input: string, expected: RegExp, env = {}): Promise<string | null> {
  return new Promise((resolve) => {
    const options = { cwd, timeout: PROBE_MS, env: { ...process.env, BECKON_HOOK_WAIT: '0', ...env } }
    const child = exec(command, options, (error, stdout, stderr) => {
      const reason = denialIn(stdout)
      if (reason !== null) resolve(expected.test(reason) ? null : reason)
      else if (error) resolve(`The hook does not run: ${/^.*(?:Error|not found).*/m.exec(stderr)?.[0] ?? error.code}`)
      else resolve('The hook let the call through.')
    })
    child.stdin?.on('error', () => {}).end(input)
  })
}

async function probe({ runner, root }: Project, command: string): Promise<Check[]> {
  const { gateEvents, endEvent, shellTool } = LAYOUTS[runner]
  const session = `beckon-doctor-${randomUUID()}`
  const common = { session_id: session, conversation_id: session, cwd: root }
  const tool = { tool_name: shellTool, tool_input: { command: PROBE }, tool_use_id: session }
  const call = JSON.stringify({ ...common, ...tool, hook_event_name: gateEvents[0] })

  const risky = await denies(command, root, call, /still pending|is paused/)
  // Ending the session withdraws the request.
  await denies(command, root, JSON.stringify({ ...common, hook_event_name: endEvent }), /^/)
  const down = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1')
  await once(down, 'listening')
  const env = { BECKON_URL: `http://127.0.0.1:${(down.address() as AddressInfo).port}`, BECKON_KEY: 'none' }
  const outage = await denies(command, root, call, /cannot be reached/, env)
  down.close()
  return [
    { name: 'A risky call reaches the inbox, and is held', problem: risky },
    { name: 'A call is denied while Beckon is down', problem: outage },
    { name: 'Unreadable input is denied', problem: await denies(command, root, '{', /cannot be read/) },
  ]
}

/** Reads the runner's own settings, and runs the very command that is in them. */
export async function examine(project: Project): Promise<Check[]> {
  const { runner, root } = project
  const layout = LAYOUTS[runner]
  const json = withFile(join(root, layout.hooksFile), (text) => new JsonText(text ?? '', layout))
  const [hook] = findHooks(json, runner, layout.gateEvents[0])
  const name = `The hook in ${layout.hooksFile} sees every tool call`
  if (!hook) return [{ name, problem: `It is not there. Run "beckon connect ${runner}".` }]
  return [
    { name, problem: hooksTurnedOff(runner, root) ?? settingsProblem(project, json, hook) },
    ...(await probe(project, String(hook.handler.command))),
  ]
}
