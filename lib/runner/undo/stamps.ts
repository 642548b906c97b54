import { spawn } from 'node:child_process'
import { existsSync, lstatSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { trustedProgram } from '../facts/programs.ts'
import { hashOf, makePrivateFolder, storeFolder, writeWhole } from './store.ts'

// Telling what has changed, without reading it. Node takes several times as long as git to look at 10,000 files. So
// their stamps are written out as an index in git's documented format, and `git diff-files` compares them with the disk.
// That git has an empty repository of Beckon's, and never sees the project's own settings, index or attributes.

/** Git, and some file systems, count whole seconds: a file that is younger could change again and keep its stamp. */
const SETTLES_MS = 2000
const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391'
const GIT_MS = 5000

export const GONE = 'gone'
/** Never equal to a stamp, so that what has it is looked at again. */
export const UNSETTLED = ''

export function lookAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

/** Changes whenever a file's content or mode does, or the names in a folder. */
export const stampOf = (stats: Stats | undefined): string =>
  stats ? `${stats.ino}:${stats.size}:${Math.floor(stats.mtimeMs)}:${Math.floor(stats.ctimeMs)}` : GONE

export const settledStamp = (stats: Stats | undefined): string =>
  stats && Date.now() - stats.ctimeMs < SETTLES_MS ? UNSETTLED : stampOf(stats)

function indexEntry(path: Buffer, stats: Stats): Buffer {
  const entry = Buffer.alloc((62 + path.length + 8) & ~7)
  const mode = stats.isSymbolicLink() ? 0o120000 : stats.mode & 0o100 ? 0o100755 : 0o100644
  const [ctime, mtime] = [stats.ctimeMs, stats.mtimeMs].map((ms) => Math.floor(ms / 1000))
  const fields = [ctime, 0, mtime, 0, stats.dev, stats.ino, mode, stats.uid, stats.gid, stats.size]
  for (const [at, field = 0] of fields.entries()) entry.writeUInt32BE(field >>> 0, at * 4)
  entry.write(EMPTY_BLOB, 40, 'hex')
  entry.writeUInt16BE(Math.min(path.length, 0xfff), 60)
  path.copy(entry, 62)
  return entry
}

export function writeIndex(file: string, files: [path: string, stats: Stats][]): void {
  const sorted = files.map(([path, stats]) => [Buffer.from(path), stats] as const).sort(([a], [b]) => a.compare(b))
  const header = Buffer.from('DIRC\0\0\0\x02\0\0\0\0')
  header.writeUInt32BE(files.length, 8)
  const body = Buffer.concat([header, ...sorted.map(([path, stats]) => indexEntry(path, stats))])
  writeWhole(file, Buffer.concat([body, Buffer.from(hashOf(body, 'sha1'), 'hex')]))
  for (const name of ['objects', 'refs']) makePrivateFolder(join(storeFolder(), 'git', name))
  writeWhole(join(storeFolder(), 'git/HEAD'), 'ref: refs/heads/none\n')
}

/** The files of an index that no longer have their stamps. Null if git cannot tell. */
export function changedSince(index: string, root: string): Promise<string[] | null> {
  const program = trustedProgram('git', root)
  if (!program) return Promise.resolve(null)
  const places = { GIT_DIR: join(storeFolder(), 'git'), GIT_WORK_TREE: root, GIT_INDEX_FILE: index }
  const env = { NODE_ENV: process.env.NODE_ENV, GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1', ...places }
  const args = ['diff-files', '--name-only', '-z', '--ignore-submodules']
  return new Promise((resolve) => {
    const chunks: Buffer[] = []
    const child = spawn(program, args, { cwd: root, env, stdio: ['ignore', 'pipe', 'ignore'], timeout: GIT_MS })
    child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk))
    child.on('error', () => resolve(null))
    // Git takes an index that is not there for an empty one.
    child.on('close', (code) =>
      resolve(code === 0 && existsSync(index) ? Buffer.concat(chunks).toString().split('\0').slice(0, -1) : null),
    )
  })
}
