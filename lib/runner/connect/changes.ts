import { readdirSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { CliError } from '../../server/host/cli-error.ts'
import { SETUPS } from '../agents/index.ts'
import type { RunnerName } from '../agents/names.ts'
import { realPath } from '../facts/real-path.ts'
import { replaceFile } from '../replace-file.ts'
import { localIgnores } from './git.ts'
import { setHooks } from './hook-settings.ts'
import { JsonText } from './json-text.ts'
import type { Launch } from './launch.ts'
import { withBlock } from './marked-block.ts'
import { setMcpServer } from './mcp-settings.ts'

/** Null stands for no file. */
export interface Change {
  file: string
  before: string | null
  after: string | null
}

/** Gives a file's text to `use`. Whatever goes wrong is told under the file's name. */
export function withFile<T>(file: string, use: (text: string | null) => T): T {
  try {
    if (!statSync(file, { throwIfNoEntry: false })) return use(null)
    return use(new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file)))
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException
    const why =
      code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'is not UTF-8' : code ? `cannot be read (${code})` : message
    throw new CliError(`${file} ${why}. Nothing was changed. Mend the file, then run this again.`)
  }
}

function edited(runner: RunnerName, name: string, text: string, launch: Launch | null): string {
  const setup = SETUPS[runner]
  if (name === setup.mcpFile && setup.mcpFormat) return setup.mcpFormat.withServer(text, launch)
  if (!launch && text.trim() === '') return text
  const json = new JsonText(launch && !setup.byteOrderMark ? text.replace(/^\uFEFF/, '') : text, setup)
  if (name === setup.hooksFile) setHooks(json, runner, launch)
  if (name === setup.mcpFile) setMcpServer(json, launch)
  return json.text
}

const HOLDS_NOTHING = /^\s*(?:\{\s*(?:"version": 1\s*)?\}\s*)?$/

/**
 * Every change that connecting makes, or with no `launch` disconnecting; nothing is written yet.
 * `created` names the files that Beckon made. They hold this machine's paths, so git is told to pass them over.
 */
export function planChanges(
  { runner, root, created: earlier }: { runner: RunnerName; root: string; created: string[] },
  launch: Launch | null,
): { changes: Change[]; created: string[] } {
  const created = new Set(earlier)
  const { hooksFile, mcpFile } = SETUPS[runner]
  const changes = [...new Set([hooksFile, mcpFile])].map((name): Change => {
    const file = resolve(root, name)
    return withFile(file, (before) => {
      if (before === null) created.add(name)
      const after = edited(runner, name, before ?? '', launch)
      return { file, before, after: created.has(name) && HOLDS_NOTHING.test(after) ? null : after }
    })
  })
  const ignores = localIgnores(root)
  if (ignores) {
    const { file, prefix } = ignores
    const lines = launch ? [...created].map((name) => `/${prefix}${name}`.replace(/[\\*?[]/g, '\\$&')) : []
    const block = prefix ? `${runner} in ${prefix}` : runner
    changes.push(withFile(file, (text) => ({ file, before: text ?? '', after: withBlock(text ?? '', block, lines) })))
  }
  return { changes: changes.filter(({ before, after }) => before !== after), created: [...created] }
}

export function applyChanges(root: string, changes: Change[]): void {
  for (const { file, after } of changes) {
    if (after !== null) replaceFile(file, after)
    else rmSync(file)
    const folder = dirname(file)
    if (folder !== root && realPath(folder) === folder && readdirSync(folder).length === 0) rmdirSync(folder)
  }
}
