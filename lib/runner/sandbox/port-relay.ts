import { randomUUID } from 'node:crypto'
import { closeSync, constants, readdirSync, rmSync, writeSync } from 'node:fs'
import { connect, createServer, type Server, Socket } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { attempt } from '../facts/real-path.ts'
import { textIn } from '../facts/repository.ts'
import { hasReader, makePipes, openToWrite, reading } from './pipes.ts'

// On Linux, Claude Code and Codex give each command a network of its own and refuse Unix sockets. All that two commands
// share is files. So this runs inside, beside each command, and carries connections between them over named pipes.
// A pipe named after a port takes the ids of new connections, and each of those is two more pipes.

const LOOK_MS = 100
const ANSWER_MS = 5000
const LISTENING = /^\s*\d+: ([\dA-F]+):([\dA-F]{4}) \S+ 0A /gm

/** Joins a connection to a pipe that is read and to the one in `file`. Closing a pipe is how its end is told. */
function carry(socket: Socket, from: Socket, file: string, greeting = ''): void {
  const fd = openToWrite(file)
  const to = fd === null ? null : new Socket({ fd, readable: false, writable: true })
  const drop = (): void => {
    for (const each of [socket, from, to]) each?.destroy()
  }
  for (const each of [socket, from, to]) each?.on('error', drop)
  if (!to) {
    drop()
    return
  }
  to.write(greeting)
  socket.pipe(to, { end: false })
  socket.on('end', () => to.write('', () => to.destroy())).on('close', () => from.destroy())
  from.pipe(socket)
}

/** Lets other commands reach a server of this one. */
function offer(folder: string, port: number, host: string): Socket | null {
  const file = join(folder, String(port))
  if (hasReader(file)) return null
  rmSync(file, { force: true })
  const ids = makePipes(file) ? attempt(() => reading(file, constants.O_RDWR)) : null
  if (ids)
    createInterface(ids).on('line', (id) => {
      const from = attempt(() => reading(join(folder, `${id}.up`)))
      if (from) carry(connect({ port, host, allowHalfOpen: true }), from, join(folder, `${id}.down`), '+')
    })
  return ids
}

function forward(socket: Socket, folder: string, port: number): void {
  const id = randomUUID()
  const [up, down] = [join(folder, `${id}.up`), join(folder, `${id}.down`)]
  const fd = makePipes(up, down) ? openToWrite(join(folder, String(port))) : null
  const from = attempt(() => reading(down))
  function start(isAnswered: boolean): void {
    clearTimeout(timer)
    if (isAnswered && from) carry(socket, from, up)
    else for (const each of [socket, from]) each?.destroy()
    for (const file of [up, down]) rmSync(file, { force: true })
  }
  const timer = setTimeout(start, fd === null ? 0 : ANSWER_MS, false)
  socket.on('error', () => {})
  if (fd === null) return
  // The greeting says that the other side has opened both pipes.
  from?.once('readable', () => start(from.read(1) !== null))
  attempt(() => writeSync(fd, `${id}\n`))
  closeSync(fd)
}

/** Stands in here for a server of another command. */
const mirror = (folder: string, port: number): Server[] =>
  ['127.0.0.1', '::1'].map((host) =>
    createServer({ allowHalfOpen: true }, (socket) => forward(socket, folder, port))
      .on('error', () => {})
      .listen(port, host),
  )

/** Each port that is listened on here, with an address that reaches it. */
function listeners(): Map<number, string> {
  const found = (table: string, addressOf: (hex: string) => string): [number, string][] =>
    [...textIn(`/proc/net/${table}`).matchAll(LISTENING)].map(([, hex = '', port = '']) => [
      Number.parseInt(port, 16),
      addressOf(hex),
    ])
  const dotted = (hex: string): string => Buffer.from(hex, 'hex').reverse().join('.').replace('0.0.0.0', '127.0.0.1')
  return new Map([...found('tcp6', () => '::1'), ...found('tcp', dotted)])
}

/**
 * By the first timer after this returns, the servers of other commands can be reached. It runs for as long as the sandbox
 * does. Beckon's sandbox outlives its commands, so there it offers nothing, and ends with the process `guest`.
 */
export function relayPorts(folder: string, guest: number | null): void {
  const proxies = Object.entries(process.env).flatMap(([name, value = '']) =>
    /_proxy$/i.test(name) ? Number(/:(\d+)\/?$/.exec(value)?.[1]) : [],
  )
  const offered = new Map<number, Socket>()
  const mirrored = new Map<number, Server[]>()
  function look(): void {
    if (guest && !attempt(() => process.kill(guest, 0))) process.exit()
    const here = listeners()
    for (const [port, ids] of offered) if (!here.has(port) && offered.delete(port)) ids.destroy()
    for (const [port, host] of guest ? [] : here) {
      const ids = !offered.has(port) && !mirrored.has(port) && !proxies.includes(port) && offer(folder, port, host)
      if (ids) offered.set(port, ids)
    }
    const names = (attempt(() => readdirSync(folder)) ?? []).filter((name) => /^\d{1,5}$/.test(name))
    const open = names.filter((name) => hasReader(join(folder, name))).map(Number)
    // One that is being made just now is offered again, below.
    for (const name of names) if (!open.includes(Number(name))) rmSync(join(folder, name), { force: true })
    for (const [port, ids] of offered) if (!open.includes(port) && offered.delete(port)) ids.destroy()
    for (const [port, servers] of mirrored)
      if (!open.includes(port) && mirrored.delete(port)) for (const server of servers) server.close()
    for (const port of open) if (!here.has(port) && !mirrored.has(port)) mirrored.set(port, mirror(folder, port))
  }
  look()
  setInterval(look, LOOK_MS)
}
