import { type ChildProcess, execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import type { Server } from 'node:net'
import type { Readable } from 'node:stream'
import { attempt } from '../facts/real-path.ts'
import { BARE, type Programs, SHARED } from '../sandbox/available.ts'

/** It makes listeners on the inner loopback and hands them out. It is not among the processes, so none can signal it. */
const LISTENER = `process.on('message', ({ id, port }) => {
  const server = require('node:net').createServer().on('error', () => process.send({ id }))
  server.listen(port, '127.0.0.1', () => process.send({ id }, server, () => server.close()))
})`

/** The arguments with which nsenter joins the space whose first process is `pid`. */
export const entering = (pid: number, kinds: string[] = ['--net', '--pid', '--mount']): string[] => [
  ...['--target', String(pid), '--user', '--preserve-credentials'],
  ...[...kinds, '--'],
]

/** bubblewrap says on --info-fd which process it has started. Null if it did not get so far. */
export function startedBy(info: Readable): Promise<number | null> {
  return new Promise((resolve) => {
    info.once('data', (text) => resolve(Number(/"child-pid": *(\d+)/.exec(text)?.[1]) || null))
    info.on('close', () => resolve(null)).resume()
  })
}

/** The loopback and the list of processes that a project's commands share. */
export class Space {
  private lastId = 0

  private constructor(
    readonly pid: number,
    private readonly holder: ChildProcess,
    private readonly listener: ChildProcess,
    private readonly programs: Programs,
  ) {}

  static async open(programs: Programs): Promise<Space> {
    // The shell reaps orphans, and ends, with all that is inside, when this process does.
    const args = [
      ...SHARED,
      '--as-pid-1',
      '--die-with-parent',
      '--info-fd',
      '3',
      '/bin/bash',
      '--norc',
      '-c',
      'echo; read',
    ]
    const holder = spawn(programs.bwrap, args, { env: BARE, stdio: ['pipe', 'pipe', 'ignore', 'pipe'] })
    const [pid] = await Promise.all([
      startedBy(holder.stdio[3] as Readable),
      once(holder.stdout as Readable, 'readable'),
    ])
    if (!pid || !holder.stdout?.read()) throw new Error('bubblewrap did not start.')
    const listening = [...entering(pid, ['--net']), process.execPath, '-e', LISTENER]
    const listener = spawn(programs.nsenter, listening, { env: BARE, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] })
    return new Space(pid, holder, listener.setMaxListeners(0), programs)
  }

  /** Null if the port is taken inside. */
  listen(port: number): Promise<Server | null> {
    const id = ++this.lastId
    return new Promise((resolve, reject) => {
      const fail = (): void => reject(new Error('The sandbox’s network could not be entered.'))
      const onMessage = (message: { id: number }, server?: Server): void => {
        if (message.id !== id) return
        this.listener.off('message', onMessage).off('exit', fail)
        resolve(server ?? null)
      }
      this.listener.on('message', onMessage).on('exit', fail)
      this.listener.send({ id, port }, (error) => error && fail())
    })
  }

  /** What runs inside, by the ids that it has there. */
  processes(): string[] {
    return (attempt(() => readdirSync(`/proc/${this.pid}/root/proc`)) ?? []).filter((name) => Number(name) > 1)
  }

  signal(group: number, signal: NodeJS.Signals): void {
    const kill = ['/bin/sh', '-c', 'kill -s "$0" -- "-$1"', signal.slice(3), String(group)]
    execFile(this.programs.nsenter, [...entering(this.pid, ['--pid']), ...kill], { env: BARE }, () => {})
  }

  /** Returns once the kernel has ended everything inside. */
  async close(): Promise<void> {
    this.listener.kill()
    if (this.holder.exitCode !== null || this.holder.signalCode) return
    attempt(() => process.kill(this.pid, 'SIGKILL'))
    await once(this.holder, 'exit')
  }
}
