import { exec } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { RUNNERS } from '../agents/index.ts'
import { SETUPS } from '../agents/setups.ts'
import { attempt } from '../facts/real-path.ts'
import type { Project } from '../projects.ts'
import { savePrivate } from '../replace-file.ts'
import { inspectSettings } from './inspect.ts'
import { proveSandboxes } from './proof.ts'
import type { Check } from './remarks.ts'
import type { Setup } from './setup.ts'

/** It does nothing, but what it does cannot be worked out, so no level and no grant lets it through. */
const PROBE = 'eval "$BECKON_DOCTOR_TEST" # A test by beckon doctor. It withdraws itself.'
const PROBE_MS = 60_000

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
): Promise<string | null> {
  return new Promise((resolve) => {
    const { startVariable } = RUNNERS[runner]
    const env = { ...process.env, BECKON_HOOK_WAIT: '0', ...(startVariable && { [startVariable]: cwd }) }
    const options = { cwd, timeout: PROBE_MS, env }
    const child = exec(command, options, (error, stdout, stderr) => {
      const reason = denialIn(stdout, SETUPS[runner].denial)
      if (reason !== null) resolve(expected.test(reason) ? null : reason)
      else if (error)
        resolve(
          `The hook does not run: ${/^.{0,300}(?:Error:|not found|beckon|No such).{0,300}$/m.exec(stderr)?.[0] ?? error.code}`,
        )
      else resolve('The hook let the call through.')
    })
    child.stdin?.on('error', () => {}).end(input)
  })
}

/** Runs the hook from a home of its own, whose Beckon is a listener that hangs up. */
async function deniesInOutage(project: Project, command: string, call: string): Promise<string | null> {
  const down = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1')
  await once(down, 'listening')
  const home = mkdtempSync(join(tmpdir(), 'beckon-doctor-'))
  const { runner, root, created } = project
  const url = `http://127.0.0.1:${(down.address() as AddressInfo).port}`
  savePrivate(join(home, 'projects.json'), [{ runner, root, created, url, agent_id: 'none', key: 'none' }])
  try {
    const elsewhere = command.replace(/(?: \|\| exit 2)?$/, (end) => ` --home "${home}"${end}`)
    return await denies(project, elsewhere, call, /cannot be reached/)
  } finally {
    down.close()
    rmSync(home, { recursive: true })
  }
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
  return [
    { name: 'A risky call reaches the inbox, and is held', problem: risky },
    { name: 'A call is denied while Beckon is down', problem: await deniesInOutage(project, command, call) },
    { name: 'Unreadable input is denied', problem: await denies(project, command, '{', /cannot be read/) },
  ]
}

/** Reads the runner's own settings, and runs the very command that is in them, for a session that starts in `folder`. */
export async function examine(project: Project, folder: string): Promise<Check[]> {
  const { checks, command } = await inspectSettings(project, folder)
  if (!command) return checks
  return [
    ...checks,
    ...(await probe(project.created ? project : { ...project, root: folder }, command)),
    ...(await proveSandboxes(project)),
  ]
}
