import { randomUUID } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { rename, rm, stat } from 'node:fs/promises'
import { pipeline } from 'node:stream/promises'
import { type Command, Option } from 'commander'
import { revealHidden } from '../core/wording/reveal.ts'
import { CliError } from '../server/host/cli-error.ts'

export interface ExportOptions {
  format: 'jsonl' | 'csv'
  /** Another way to ask for the default format. */
  json?: boolean
  output?: string
}

export const withExportFlags = (command: Command): Command =>
  command
    .addOption(new Option('--format <format>', 'JSON Lines or CSV').choices(['jsonl', 'csv']).default('jsonl'))
    .addOption(new Option('--json', 'print JSON Lines, the default').conflicts('format'))
    .option('-o, --output <file>', 'write here, and not to standard output')

async function* forTerminal(chunks: AsyncIterable<string> | Iterable<string>): AsyncGenerator<string> {
  for await (const chunk of chunks) yield revealHidden(chunk.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'))
}

/** Streams to `file` or standard output. An export that breaks off leaves an earlier file of that name as it was. */
export async function writeOut(
  chunks: AsyncIterable<string> | Iterable<string>,
  file: string | undefined,
): Promise<void> {
  if (!file) return pipeline(process.stdout.isTTY ? forTerminal(chunks) : chunks, process.stdout, { end: false })
  const existing = await stat(file).catch(() => null)
  if (existing && !existing.isFile())
    throw new CliError(`${file} is not an ordinary file. Name a file, or leave out --output to use standard output.`)
  const partial = `${file}.${randomUUID()}.partial`
  try {
    await pipeline(chunks, createWriteStream(partial, { mode: 0o600 }))
    await rename(partial, file)
  } catch (error) {
    await rm(partial, { force: true })
    const { syscall, code } = error as NodeJS.ErrnoException
    throw syscall ? new CliError(`Cannot write ${file} (${code}). Check that its folder exists and has room.`) : error
  }
}
