import { exec } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import type { JsonObject } from '../../contract/common.ts'
import { SETUPS } from '../agents/index.ts'
import { attempt } from '../facts/real-path.ts'
import type { Project } from '../projects.ts'
import { withFile } from './changes.ts'
import { eventsOf, findHooks, type InstalledHook } from './hook-settings.ts'
import { JsonText } from './json-text.ts'
import { hooksTurnedOff } from './off-switch.ts'
import { type Check, PROOFS } from './remarks.ts'
import type { Setup } from './setup.ts'

/** It does nothing, but what it does cannot be worked out, so no level and no grant lets it through. */
const PROBE = 'eval "$BECKON_DOCTOR_TEST" # A test by beckon doctor. It withdraws itself.'
const PROBE_MS = 30_000
const SPARE_SECONDS = 10

const isInTime = ({ command, timeout }: JsonObject, second: number): boolean =>
  Number(timeout) / second >= Number(/--wait[ =](\d+)/.exec(String(command))?.[1]) + SPARE_SECONDS

function settingsProblem({ runner }: Project, json: JsonText, { handler, entry }: InstalledHook): string | null {
  const { second, byteOrderMark } = SETUPS[runner]
  const again = `Run "beckon connect ${runner}" again.`
  if (!byteOrderMark && json.text.startsWith('\uFEFF')) return `A byte order mark hides the file. ${again}`
  if (!/^(?:\.?\*)?$/.test(String(entry.matcher ?? '')) || handler.if) return `It sees only some tools. ${again}`
  if (handler.async) return `It runs in the background, where it cannot block. ${again}`
  return isInTime(handler, second)
    ? null
    : `The runner could give up on it while it waits, and let the call through. ${again}`
}

/** What `beckon connect` would add to the hooks that are there. */
function missingHooks({ runner }: Project, json: JsonText): string | null {
  const { gateEvents, failClosed, second } = SETUPS[runner]
  const lacks = eventsOf(SETUPS[runner]).flatMap((event) => {
    const handler = findHooks(json, runner, event)[0]?.handler
    if (!handler) return `a hook for ${event}`
    if (!gateEvents.includes(event)) return []
    const switches = Object.entries(failClosed)
      .filter(([name, value]) => handler[name] !== value)
      .map(([name, value]) => `"${name}": ${JSON.stringify(value)} on ${event}`)
    return isInTime(handler, second) ? switches : [...switches, `time to wait on ${event}`]
  })
  return lacks.length > 0 ? `It lacks ${lacks.join(', ')}. Run "beckon connect ${runner}" again.` : null
}

function denialIn(stdout: string, [decision, reason]: Setup['denial']): string | null {
  const output = attempt(() => JSON.parse(stdout))
  const said = { ...output, ...output?.hookSpecificOutput }
  return said[decision] === 'deny' ? String(said[reason]) : null
}

/** Runs the command as the runner would. The problem is null if it prints a denial whose reason matches `expected`. */
function denies(
  { runner, root: cwd }: Project,
  command: string,
  input: string,
  expected: RegExp,
  env = {},
): Promise<string | null> {
  return new Promise((resolve) => {
    const options = { cwd, timeout: PROBE_MS, env: { ...process.env, BECKON_HOOK_WAIT: '0', ...env } }
    const child = exec(command, options, (error, stdout, stderr) => {
      const reason = denialIn(stdout, SETUPS[runner].denial)
      if (reason !== null) resolve(expected.test(reason) ? null : reason)
      else if (error) resolve(`The hook does not run: ${/^.*(?:Error|not found).*/m.exec(stderr)?.[0] ?? error.code}`)
      else resolve('The hook let the call through.')
    })
    child.stdin?.on('error', () => {}).end(input)
  })
}

async function probe(project: Project, command: string): Promise<Check[]> {
  const { runner, root } = project
  const { gateEvents, endEvent, shellTool } = SETUPS[runner]
  const session = `beckon-doctor-${randomUUID()}`
  const common = { session_id: session, conversation_id: session, cwd: root }
  const tool = { tool_name: shellTool, tool_input: { command: PROBE }, tool_use_id: session }
  const call = JSON.stringify({ ...common, ...tool, hook_event_name: gateEvents[0] })

  const risky = await denies(project, command, call, /still pending|is paused/)
  // Ending the session withdraws the request.
  await denies(project, command, JSON.stringify({ ...common, hook_event_name: endEvent }), /^/)
  const down = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1')
  await once(down, 'listening')
  const env = { BECKON_URL: `http://127.0.0.1:${(down.address() as AddressInfo).port}`, BECKON_KEY: 'none' }
  const outage = await denies(project, command, call, /cannot be reached/, env)
  down.close()
  return [
    { name: 'A risky call reaches the inbox, and is held', problem: risky },
    { name: 'A call is denied while Beckon is down', problem: outage },
    { name: 'Unreadable input is denied', problem: await denies(project, command, '{', /cannot be read/) },
  ]
}

/** Reads the runner's own settings, and runs the very command that is in them. */
export async function examine(project: Project): Promise<Check[]> {
  const { runner, root } = project
  const setup = SETUPS[runner]
  const json = withFile(join(root, setup.hooksFile), (text) => new JsonText(text ?? '', setup))
  const [hook] = findHooks(json, runner, setup.gateEvents[0])
  const name = `The hook in ${setup.hooksFile} sees every tool call`
  if (!hook) return [{ name, problem: `It is not there. Run "beckon connect ${runner}".` }]
  const names = eventsOf(setup)
    .flatMap((event) => findHooks(json, runner, event))
    .map(({ handler }) => handler.name || handler.command)
  return [
    { name, problem: hooksTurnedOff(runner, root, names) ?? settingsProblem(project, json, hook) },
    { name: 'It has every event and switch that Beckon uses', problem: missingHooks(project, json) },
    ...(await probe(project, String(hook.handler.command))),
    ...(await Promise.all(PROOFS.map((prove) => prove(project)))).flat(),
  ]
}
