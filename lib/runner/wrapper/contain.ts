import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { connect, type Socket } from 'node:net'
import { constants, homedir } from 'node:os'
import { join } from 'node:path'
import type { Readable, Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { DEFAULT_URL } from '../../contract/operation.ts'
import { beckonHome } from '../../server/host/home.ts'
import { type Exit, exitOf, PASSED_ON } from '../execute.ts'
import { realPath } from '../facts/real-path.ts'
import { readLinks } from '../projects.ts'
import { WHAT_IS_CLOSED } from '../sandbox/advice.ts'
import { BARE, CLOSED, isRoot, type Programs, sandboxPrograms } from '../sandbox/available.ts'
import { keeperName, type Opening, sandboxCommand, sandboxFolder } from '../sandbox/line.ts'
import { type Policy, sandboxPolicy } from '../sandbox/policy.ts'
import { ownRegistries } from '../sandbox/registries.ts'
import { type Admission, type Admitted, type Ended, journalOf, receiver, send, socketOf } from './channel.ts'
import { environmentFor, upstreamIn } from './environment.ts'
import { mountArguments, planMounts } from './mounts.ts'
import { noMountsFilter } from './no-mounts.ts'
import { LOOPBACK_NAMES } from './reach.ts'
import { entering, startedBy } from './space.ts'
import { makeStandIns } from './stand-ins.ts'

const START_MS = 30_000
const RETRY_MS = 10

type Seat = { socket: Socket; next: ReturnType<typeof receiver>; pid: number; proxyPort: number }

/** Joins the project's keeper, and starts one if there is none. */
async function admit(name: string, programs: Programs, admission: Admission): Promise<Seat> {
  const path = socketOf(name)
  let keeper: ChildProcess | undefined
  for (const end = Date.now() + START_MS; Date.now() < end && !keeper?.exitCode; await sleep(RETRY_MS)) {
    const socket = connect(path)
    const next = receiver(socket)
    send(socket, { type: 'admit', ...admission })
    const reply = await next<Admitted>()
    if (reply?.error !== undefined) throw new Error(reply.error)
    if (reply) return { socket, next, ...reply }
    if (keeper?.exitCode === null) continue
    const [node = '', ...args] = [...sandboxCommand(), beckonHome()]
    keeper = spawn(node, args, { cwd: '/', env: BARE, detached: true, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] })
    keeper.send({ name, ...programs }, () => {})
    keeper.unref()
    keeper.channel?.unref()
  }
  throw new Error('The sandbox did not start. Run "beckon doctor" to see why.')
}

function admissionFor({ hosts, ports, url }: Opening, { registries }: Policy, home: string): Admission {
  const beckons = [url, DEFAULT_URL, ...readLinks().map((project) => project.url)]
  const local = ownRegistries(home, process.env).filter(({ hostname }) => LOOPBACK_NAMES.includes(hostname))
  return {
    reach: { hosts, ports, registries, beckons },
    upstream: upstreamIn(process.env),
    localRegistries: local.map(({ origin }) => origin),
  }
}

function mountsFor(policy: Policy, home: string, name: string): string[] {
  const [blank, ignored] = [join(sandboxFolder(), 'blank'), join(sandboxFolder(), 'ignored')]
  for (const folder of [policy.cache, ignored]) mkdirSync(folder, { recursive: true })
  writeFileSync(blank, '')
  if (!existsSync(join(ignored, '.gitignore'))) writeFileSync(join(ignored, '.gitignore'), '*\n')
  const plan = planMounts(policy, home, process.env)
  makeStandIns(plan, journalOf(name))
  return mountArguments(plan, { blank, ignored })
}

/** bubblewrap passes a signal on as a shell does, in the exit code. */
const signalIn = (code: number): NodeJS.Signals | null =>
  (Object.entries(constants.signals).find(([, number]) => code === 128 + number)?.[0] as NodeJS.Signals) ?? null

/** Runs a command in the sandbox, on this process's terminal. It throws, with nothing run, if no sandbox starts. */
export async function contain(words: string[], opening: Opening): Promise<Exit & { hindrance?: string }> {
  const { bwrap, nsenter } = sandboxPrograms(opening.root)
  if (!bwrap || !nsenter) throw new Error('The sandbox needs bubblewrap and nsenter, which are not on the PATH.')
  const [policy, home] = [sandboxPolicy({ root: opening.root, start: opening.start }), realPath(homedir())]
  const name = keeperName(policy.cache)
  const { socket, next, pid, proxyPort } = await admit(name, { bwrap, nsenter }, admissionFor(opening, policy, home))

  // Others may write to /proc, which a browser's own sandbox needs, and where the kernel's settings are closed to them.
  const kernel = isRoot() ? ['--seccomp', '5'] : ['--proc', '/proc']
  const settings = [...CLOSED, ...kernel, ...mountsFor(policy, home, name), '--chdir', process.cwd(), '--info-fd', '4']
  const child = spawn(nsenter, [...entering(pid), bwrap, '--args', '3', '--', ...words], {
    env: environmentFor(policy, process.env, proxyPort),
    detached: true,
    stdio: ['inherit', 'inherit', 'inherit', 'pipe', 'pipe', isRoot() ? 'pipe' : 'ignore'],
  })
  const [args, info, filter] = child.stdio.slice(3) as [Writable, Readable, Writable | null]
  args.on('error', () => {}).end(settings.map((word) => `${word}\0`).join(''))
  filter?.on('error', () => {}).end(noMountsFilter())
  const started = startedBy(info).then((group) => group && send(socket, { type: 'started', group }))

  // It has no terminal of its own, through which it could type into the user's shell. So keys reach it only this way.
  const passed: NodeJS.Signals[] = []
  function passOn(signal: NodeJS.Signals): void {
    passed.push(signal)
    void started.then(() => send(socket, { type: 'signal', signal }))
  }
  for (const signal of [...PASSED_ON, 'SIGWINCH']) process.on(signal, passOn)
  const [code, own] = await once(child, 'exit')
  send(socket, { type: 'done' })
  const { refused = [] } = (await next<Ended>()) ?? {}
  socket.destroy()
  const interrupted = passed.some((each) => each !== 'SIGUSR2' && each !== 'SIGWINCH')
  const signal = own ?? (interrupted ? signalIn(code) : null)
  const exit = { ...exitOf(code, signal), interrupted }
  if (refused.length > 0) return { ...exit, hindrance: `the sandbox refused ${refused.join(', ')}.` }
  // A refused read or write shows only as the command's own error.
  return code === 0 || interrupted ? exit : { ...exit, hindrance: WHAT_IS_CLOSED }
}
