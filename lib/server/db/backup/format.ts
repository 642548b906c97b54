import { z } from 'zod'

// A backup is gzipped JSON lines: the header; for each table a line that names its columns, then one array a row;
// and the end line. Values are in Postgres's text form, which is exact and the same in every major version.

export const BACKUP_VERSION = 1
export const BACKUP_SUFFIX = '.jsonl.gz'

export const headerSchema = z.object({
  format: z.literal('beckon-backup'),
  version: z.int(),
  created_at: z.iso.datetime(),
  migrations: z.array(z.string()).min(1),
})
export type BackupHeader = z.infer<typeof headerSchema>

export const markerSchema = z.union([
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ end: z.literal(true), rows: z.int() }),
])
export type Marker = z.infer<typeof markerSchema>

/** A file name that sorts by time and is legal everywhere. */
export const timedName = (prefix: string, at: Date): string =>
  `${prefix}-${at.toISOString().replace(/[-:]|\.\d+/g, '')}`
