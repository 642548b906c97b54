import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net'
import { messageOf } from '../../contract/errors.ts'
import type { Programs } from '../sandbox/available.ts'
import { type Admission, journalOf, type Request, receiver, send, socketOf } from './channel.ts'
import { createProxy, forward, forwardDownloads } from './proxy.ts'
import { judge, portOf } from './reach.ts'
import { Space } from './space.ts'
import { removeStandIns, restoreLinks } from './stand-ins.ts'

// One process a project, for as long as any of its commands, or what they left running, lives.

const POLL_MS = 500
const FIRST_COMMAND_MS = 10_000
const MAX_REFUSALS = 10

/** What is open for one command. */
interface Lease {
  ports: Map<number, (inner: Socket) => void>
  refused: Set<string>
  close(): void
  /** Once the command has ended, the processes that it left. */
  left?: string[]
}

class Keeper {
  private readonly leases = new Set<Lease>()
  private readonly forwarded = new Map<number, Promise<Server | null>>()
  private commands = 0
  private closing: Promise<void> | undefined

  constructor(
    private readonly space: Space,
    private readonly journal: string,
  ) {}

  private async lease({ reach, upstream, localRegistries }: Admission): Promise<[Lease, proxyPort: number]> {
    const refused = new Set<string>()
    const onRefused = (what: string): unknown => refused.size < MAX_REFUSALS && refused.add(what)
    const proxy = createProxy(reach, upstream, onRefused)
    const listener = await this.space.listen(0)
    if (!listener) throw new Error('No port is free for the sandbox’s proxy.')
    listener.on('connection', (inner) => proxy.server.emit('connection', inner))
    const ports: Lease['ports'] = new Map()
    for (const url of localRegistries.map((each) => new URL(each))) {
      const port = portOf(url)
      if (judge(reach, { host: url.hostname, port }) === 'closed') continue
      ports.set(
        port,
        url.protocol === 'http:' ? forwardDownloads(url, reach, onRefused) : (inner) => forward(inner, port),
      )
    }
    for (const port of reach.ports)
      if (judge(reach, { host: 'localhost', port }) === 'open') ports.set(port, (inner) => forward(inner, port))
    function close(): void {
      listener?.close()
      proxy.closeConnections()
    }
    const lease = { ports, refused, close }
    this.leases.add(lease)
    await Promise.all([...ports.keys()].map((port) => this.open(port)))
    return [lease, (listener.address() as AddressInfo).port]
  }

  private async open(port: number): Promise<void> {
    const serve = (inner: Socket): void =>
      ([...this.leases].findLast(({ ports }) => ports.has(port))?.ports.get(port) ?? (() => inner.destroy()))(inner)
    if (!this.forwarded.has(port))
      this.forwarded.set(
        port,
        this.space.listen(port).then((server) => server?.on('connection', serve) ?? null),
      )
    if (!(await this.forwarded.get(port))) this.forwarded.delete(port)
  }

  /** Closes what no process needs any more, and with the last one, everything. */
  async tidy(): Promise<void> {
    const alive = this.space.processes()
    for (const lease of this.leases)
      if (lease.left?.every((pid) => !alive.includes(pid)) && this.leases.delete(lease)) lease.close()
    for (const [port, server] of this.forwarded)
      if (![...this.leases].some(({ ports }) => ports.has(port)) && this.forwarded.delete(port)) (await server)?.close()
    if (this.commands === 0 && this.space.processes().length === 0) await this.close()
  }

  close(): Promise<void> {
    this.closing ??= this.space.close().then(() => {
      restoreLinks(this.journal)
      removeStandIns(this.journal)
      setImmediate(() => process.exit())
    })
    return this.closing
  }

  /** One command, from its admission to its end. One that comes too late is cut off, and starts the next keeper. */
  async serve(socket: Socket): Promise<void> {
    const next = receiver(socket)
    if (this.closing) return
    this.commands++
    const before = this.space.processes()
    let [lease, group]: [Lease?, number?] = []
    let request = await next<Request>()
    try {
      for (; request && request.type !== 'done'; request = await next<Request>())
        if (request.type === 'admit') {
          const [made, proxyPort] = await this.lease(request)
          lease = made
          send(socket, { pid: this.space.pid, proxyPort })
        } else if (request.type === 'started') group = request.group
        else if (group) this.space.signal(group, request.signal)
    } catch (error) {
      send(socket, { error: messageOf(error) })
    }
    // Its wrapper was killed, which is how a runner cancels a command.
    if (!request && group) this.space.signal(group, 'SIGKILL')
    if (lease) lease.left = this.space.processes().filter((pid) => !before.includes(pid))
    const refused = [...(lease?.refused ?? []), ...restoreLinks(this.journal)]
    this.commands--
    await this.tidy()
    send(socket, { refused })
  }
}

export async function keep({ name, ...programs }: Programs & { name: string }): Promise<void> {
  // A name without a file is a lock that no crash leaves behind.
  const lock = createServer((socket) => socket.destroy()).listen(`\0beckon-sandbox-${name}`)
  if (!(await once(lock, 'listening').catch(() => null))) process.exit()
  const [path, journal] = [socketOf(name), journalOf(name)]
  rmSync(path, { force: true })
  removeStandIns(journal)
  const keeper = new Keeper(await Space.open(programs), journal)
  process.on('exit', () => rmSync(path, { force: true }))
  for (const event of ['SIGTERM', 'SIGINT', 'SIGHUP', 'uncaughtException']) process.on(event, () => keeper.close())
  const server = createServer((socket) => keeper.serve(socket)).listen(path)
  await once(server, 'connection', { signal: AbortSignal.timeout(FIRST_COMMAND_MS) }).catch(() => null)
  setInterval(() => keeper.tidy(), POLL_MS)
}
