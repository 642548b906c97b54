import type { ChildProcessByStdio } from 'node:child_process'
import { once } from 'node:events'
import type { Readable, Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client'
import spawn from 'cross-spawn'
import { readMessages, writeMessage } from '../mcp-stdio.ts'

/** Twice this is well within the time that a client gives the proxy itself. */
const GRACE_MS = 1500
const POLL_MS = 25
const HAS_GROUPS = process.platform !== 'win32'

type Child = ChildProcessByStdio<Writable, Readable, null>

/** Signals the child and all that it started, such as the server behind `npm start`. False once they are gone. */
function signalAll(child: Child, signal: NodeJS.Signals | 0): boolean {
  try {
    return HAS_GROUPS ? process.kill(-Number(child.pid), signal) : child.kill(signal)
  } catch {
    return false
  }
}

/** As MCP asks: the end of its input, then SIGTERM, then SIGKILL. */
async function stop(child: Child): Promise<void> {
  child.stdin.end()
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    for (let left = GRACE_MS; left > 0 && signalAll(child, 0); left -= POLL_MS) await sleep(POLL_MS)
    if (!signalAll(child, signal)) return
  }
}

/** A server that the proxy starts, and talks to on its standard input and output. */
export class ChildTransport implements Transport {
  onmessage: Transport['onmessage']
  onerror: Transport['onerror']
  onclose: Transport['onclose']
  readonly #spawn: () => Child
  #child: Child | undefined
  #stopped: Promise<void> | undefined

  constructor(program: string, args: string[], env: Record<string, string>) {
    const options = { env: env as NodeJS.ProcessEnv, windowsHide: true, detached: HAS_GROUPS }
    this.#spawn = () => spawn(program, args, { ...options, stdio: ['pipe', 'pipe', 'inherit'] }) as Child
  }

  async start(): Promise<void> {
    const child = this.#spawn()
    await once(child, 'spawn')
    this.#child = child
    const report = (error: Error): void => this.onerror?.(error)
    child.on('error', report).stdin.on('error', report)
    // Many servers log to their standard output, so a line that is not JSON is passed over.
    const read = readMessages(child.stdout, this, (_, error) => error instanceof SyntaxError || report(error))
    read
      .catch(report)
      .then(() => this.close())
      .then(() => this.onclose?.())
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#child) throw new Error('It has stopped.')
    await writeMessage(this.#child.stdin, message)
  }

  async close(): Promise<void> {
    if (this.#child) this.#stopped = stop(this.#child)
    this.#child = undefined
    await this.#stopped
  }
}
