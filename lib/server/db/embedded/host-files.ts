import { closeSync, fsyncSync } from 'node:fs'
import { relative, sep } from 'node:path'
import { NodeFS } from '@electric-sql/pglite/nodefs'
import { syncFolder } from '../../host/sync.ts'
import type { Ledger } from './ledger.ts'

// What PGlite lacks to be a database on a real disk. This reaches into its Emscripten module, so its version is pinned.

type Node = object
interface Stream {
  node: Node
  /** The host's descriptor. A folder has none. */
  nfd?: number
}
interface Attributes {
  size?: number
}

interface EngineModule {
  FS: { streams: (Stream | null)[] }
  NODEFS: {
    realPath(node: Node): string
    tryFSOperation<T>(operation: () => T): T
    convertNodeCode(error: NodeJS.ErrnoException): number
    node_ops: {
      setattr(node: Node, attributes: Attributes): void
      unlink(parent: Node, name: string): void
      rename(node: Node, parent: Node, name: string): void
    }
    stream_ops: {
      fsync(stream: Stream): number
      setattr(stream: Stream, attributes: Attributes): void
      write(stream: Stream, buffer: Uint8Array, offset: number, length: number, position: number): number
    }
  }
  _PostgresMainLoopOnce(): void
  _PostgresSendReadyForQueryIfNecessary(): void
  stackRestore(pointer: number): void
}

/** The exit status by which PGlite carries an ordinary SQL error out of Postgres. */
const SQL_ERROR = 100
export const isOutOfRoom = (error: unknown): boolean => ['ENOSPC', 'EDQUOT'].includes(Object(error).code)

/** PGlite's loop swallows a PANIC and calls the dead Postgres again, for ever. This makes the loop's own calls throw. */
function throwOnDeath(engine: EngineModule): void {
  const step = engine._PostgresMainLoopOnce
  engine._PostgresMainLoopOnce = () => {
    try {
      step()
    } catch (error) {
      if (Object(error).status !== SQL_ERROR)
        engine.stackRestore = engine._PostgresSendReadyForQueryIfNecessary = () => {
          throw error
        }
      throw error
    }
  }
}

export class HostFiles extends NodeFS {
  readonly #ledger: Ledger
  readonly #onFull: () => void
  #engine: EngineModule | undefined

  constructor(directory: string, ledger: Ledger, onFull: () => void) {
    super(directory)
    this.#ledger = ledger
    this.#onFull = onFull
  }

  override async init(...[pglite, options]: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const patch = (module: unknown): void => {
      this.#engine = module as EngineModule
      this.#patchFiles(this.#engine.NODEFS)
      throwOnDeath(this.#engine)
    }
    return super.init(pglite, { ...options, preRun: [...(options.preRun ?? []), patch] })
  }

  /** Closes the files of a Postgres that has died, and so cannot close them itself. */
  abandon(): void {
    const descriptors = new Set(this.#engine?.FS.streams.splice(0).map((stream) => stream?.nfd))
    for (const descriptor of descriptors) if (descriptor) closeSync(descriptor)
  }

  #patchFiles(files: EngineModule['NODEFS']): void {
    const { node_ops: nodes, stream_ops: streams, convertNodeCode, tryFSOperation } = files
    const { setattr, unlink, rename } = nodes
    const { setattr: setStreamAttributes, write } = streams
    const nameOf = (node: Node): string => relative(this.rootDir, files.realPath(node)).replaceAll(sep, '/')
    const willShrink = (file: string, size?: number): void => tryFSOperation(() => this.#ledger.willShrink(file, size))

    streams.fsync = ({ node, nfd }) =>
      tryFSOperation(() => {
        if (nfd === undefined) syncFolder(files.realPath(node))
        else {
          fsyncSync(nfd)
          this.#ledger.synced(nameOf(node))
        }
        return 0
      })
    nodes.setattr = (node, attributes) => {
      if (attributes.size !== undefined) willShrink(nameOf(node), attributes.size)
      setattr(node, attributes)
    }
    streams.setattr = (stream, attributes) => {
      if (attributes.size !== undefined) willShrink(nameOf(stream.node), attributes.size)
      setStreamAttributes(stream, attributes)
    }
    nodes.unlink = (parent, name) => {
      willShrink(`${nameOf(parent)}/${name}`)
      unlink(parent, name)
    }
    nodes.rename = (node, parent, name) => {
      willShrink(nameOf(node))
      rename(node, parent, name)
    }
    streams.write = (stream, buffer, offset, length, position) => {
      const written = write(stream, buffer, offset, length, position)
      if (written < length) this.#onFull()
      return written
    }
    files.convertNodeCode = (error) => {
      if (isOutOfRoom(error)) this.#onFull()
      return convertNodeCode(error)
    }
  }
}
