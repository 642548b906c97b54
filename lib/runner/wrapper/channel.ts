import { mkdirSync, openSync } from 'node:fs'
import type { Socket } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { sandboxFolder } from '../sandbox/line.ts'
import type { Upstream } from './proxy.ts'
import type { Reach } from './reach.ts'

// How a command's wrapper talks to its project's keeper: lines of JSON, on a socket in Beckon's home.

export interface Admission {
  reach: Reach
  upstream: Upstream
  /** The addresses of the registries on this machine's loopback. */
  localRegistries: string[]
}

export type Request =
  | ({ type: 'admit' } & Admission)
  | { type: 'started'; group: number }
  | { type: 'signal'; signal: NodeJS.Signals }
  | { type: 'done' }

export type Admitted = { pid: number; proxyPort: number; error?: undefined } | { error: string }
export type Ended = { refused: string[] }

export const journalOf = (name: string): string => join(sandboxFolder(), `${name}.journal`)

/** By way of the open folder, since a socket's path may have only about a hundred characters. */
export function socketOf(name: string): string {
  mkdirSync(sandboxFolder(), { recursive: true, mode: 0o700 })
  return `/proc/self/fd/${openSync(sandboxFolder(), 'r')}/${name}.socket`
}

export const send = (socket: Socket, message: Request | Admitted | Ended): void =>
  void socket.write(`${JSON.stringify(message)}\n`)

/** It ends with the connection, however that ends. */
export function receiver(socket: Socket): <Message>() => Promise<Message | null> {
  const reader = createInterface(socket.on('error', () => {}))
  const lines = reader[Symbol.asyncIterator]()
  socket.on('close', () => reader.close())
  return async () => JSON.parse((await lines.next().catch(() => null))?.value ?? 'null')
}
