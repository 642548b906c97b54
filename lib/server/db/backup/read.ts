import { pipeline, type Readable } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { StartupError } from '../../startup-error.ts'
import { BACKUP_VERSION, type BackupHeader, headerSchema, markerSchema } from './format.ts'

/** Some rows of one table, each as the JSON array that the backup holds. */
export interface Batch {
  table: string
  columns: string[]
  rows: string[]
}

export interface Backup {
  header: BackupHeader
  /** Fails, at the latest at its end, if any of the backup is missing or altered. */
  batches: AsyncGenerator<Batch>
}

const BATCH_CHARACTERS = 1_000_000

const damaged = (cause: string): StartupError =>
  new StartupError(`The backup is damaged or cut off (${cause}). Nothing was restored; use another copy.`)

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

async function* linesOf(source: Readable): AsyncGenerator<string> {
  let rest = ''
  try {
    for await (const text of pipeline(source, createGunzip(), () => {}).setEncoding('utf8')) {
      // Not `readline`: some versions also break at U+2028, which JSON leaves unescaped.
      const lines: string[] = text.split('\n')
      lines[0] = rest + lines[0]
      rest = lines.pop() ?? ''
      yield* lines
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException
    if (message === 'incorrect header check') return
    throw code?.startsWith('Z_') ? damaged(message) : new StartupError(`Cannot read the backup: ${message}.`)
  }
}

async function* batchesOf(lines: AsyncGenerator<string>): AsyncGenerator<Batch> {
  let batch: Batch | undefined
  let characters = 0
  let rows = 0
  let promised: number | undefined
  for await (const line of lines) {
    const isRow = batch !== undefined && line.startsWith('[')
    if (batch?.rows.length && (!isRow || characters > BATCH_CHARACTERS)) {
      yield batch
      batch = { ...batch, rows: [] }
      characters = 0
    }
    if (isRow) {
      batch?.rows.push(line)
      characters += line.length
      rows += 1
      continue
    }
    const { data: marker } = markerSchema.safeParse(parseJson(line))
    if (!marker || promised !== undefined) throw damaged('a line is out of place')
    if ('end' in marker) promised = marker.rows
    batch = 'end' in marker ? undefined : { ...marker, rows: [] }
  }
  if (promised !== rows) throw damaged(promised === undefined ? 'it has no end line' : 'rows are missing')
}

/** Reads the header now, and the rest as it is asked for. */
export async function openBackup(source: Readable): Promise<Backup> {
  const lines = linesOf(source)
  const { data: header } = headerSchema.safeParse(parseJson((await lines.next()).value ?? ''))
  if (!header) throw new StartupError('This is not a Beckon backup. Give the gzipped file as "beckon backup" wrote it.')
  if (header.version > BACKUP_VERSION)
    throw new StartupError('This backup was written by a newer Beckon. Upgrade Beckon.')
  return { header, batches: batchesOf(lines) }
}
