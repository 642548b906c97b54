import type { ChildProcessByStdio } from 'node:child_process'
import { once } from 'node:events'
import type { Readable, Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client'
import spawn from 'cross-spawn'
import { readMessages, writeMessage } from '../mcp-stdio.ts'

const GRACE_MS = 2000

type Child = ChildProcessByStdio<Writable, Readable, null>

/** A server that the proxy starts, and talks to on its standard input and output. */
export class ChildTransport implements Transport {
  onmessage: Transport['onmessage']
  onerror: Transport['onerror']
  onclose: Transport['onclose']
  readonly #spawn: () => Child
  #child: Child | undefined
  #ended: Promise<unknown> = Promise.resolve()

  constructor(program: string, args: string[], env: Record<string, string>) {
    const options = { env: env as NodeJS.ProcessEnv, windowsHide: true }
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
    this.#ended = new Promise((resolve) => child.on('close', resolve))
    read
      .catch(report)
      .then(() => this.close())
      .then(() => this.onclose?.())
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#child) throw new Error('It has stopped.')
    await writeMessage(this.#child.stdin, message)
  }

  /** As MCP asks: the end of its input, then SIGTERM, then SIGKILL. */
  async close(): Promise<void> {
    const child = this.#child
    this.#child = undefined
    if (!child) return
    child.stdin.end()
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      if ((await Promise.race([this.#ended, sleep(GRACE_MS, 'late', { ref: false })])) !== 'late') return
      child.kill(signal)
    }
  }
}
