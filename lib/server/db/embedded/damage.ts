import { accessSync, constants, readdirSync, readFileSync, type Stats, statSync } from 'node:fs'
import { join } from 'node:path'
import { StartupError } from '../../startup-error.ts'
import type { Ledger } from './ledger.ts'

/** PGlite opens only the files of its own Postgres major, which any of its releases may change. */
const EMBEDDED_MAJOR = '19'

export const damaged = (directory: string, cause: string): StartupError =>
  new StartupError(
    `The embedded database in ${directory} is damaged: ${cause}. Put a backup in its place with "beckon restore FILE --force".`,
  )

const forbidden = (directory: string, path: string): StartupError =>
  new StartupError(
    `This user lacks permission to read and write ${path}. Run Beckon as the owner of the data, or mend that with "chown -R USER ${directory}" and "chmod -R u+rwX ${directory}".`,
  )

/** Every file and folder in `directory`, by its path within it. Refuses one that Postgres could not use. */
export function listTree(directory: string, name: string = '', found = new Map<string, Stats>()): Map<string, Stats> {
  const path = join(directory, name)
  let stats: Stats
  let children: string[]
  try {
    stats = statSync(path)
    accessSync(path, constants.R_OK | constants.W_OK)
    children = stats.isDirectory() ? readdirSync(path) : []
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException
    throw ['EACCES', 'EPERM'].includes(code) ? forbidden(directory, path) : damaged(directory, message)
  }
  // PGlite goes by the mode, even for root.
  const needed = stats.isDirectory() && process.platform !== 'win32' ? 0o700 : 0o600
  if ((stats.mode & needed) !== needed) throw forbidden(directory, path)
  found.set(name, stats)
  for (const child of children) listTree(directory, name ? `${name}/${child}` : child, found)
  return found
}

/** Comes before the start, since replaying the log would fill a file that was cut short with empty pages. */
export function checkFiles(directory: string, ledger: Ledger): void {
  const tree = listTree(directory)
  const major = tree.get('PG_VERSION')?.isFile() && readFileSync(join(directory, 'PG_VERSION'), 'utf8').trim()
  if (!major) throw damaged(directory, 'its file PG_VERSION is missing or empty')
  if (major !== EMBEDDED_MAJOR)
    throw new StartupError(
      `${directory} was made by Postgres ${major}, and this Beckon embeds Postgres ${EMBEDDED_MAJOR}. Run "beckon backup" with the Beckon that made it, then "beckon restore FILE --force" with this one.`,
    )
  for (const [file, least] of ledger.sizes) {
    const stats = tree.get(file)
    if (!stats?.isFile()) throw damaged(directory, `its file ${file} is missing`)
    if (stats.size < least)
      throw damaged(directory, `its file ${file} is cut short, with ${stats.size} of ${least} bytes`)
  }
}

/**
 * For a directory with no ledger to say how long its files should be. An index names every row, so each shows what the
 * other has lost. Only a scan by index visits the rows that it names.
 */
export const CROSS_CHECK = `
  BEGIN;
  CREATE EXTENSION amcheck;
  SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL enable_indexonlyscan = off;
  DO $$ DECLARE each record; BEGIN
    FOR each IN
      SELECT indexrelid::regclass AS index, indrelid::regclass AS heap, indisprimary, amname, attname
      FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am a ON a.oid = relam
        LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0]
      WHERE indexrelid >= 16384
    LOOP
      IF each.amname = 'btree' THEN PERFORM bt_index_check(each.index, true); END IF;
      IF each.amname = 'gin' THEN PERFORM gin_index_check(each.index); END IF;
      IF each.indisprimary THEN
        EXECUTE format('SELECT count(*) FROM (SELECT FROM %s ORDER BY %I OFFSET 0) AS rows', each.heap, each.attname);
      END IF;
    END LOOP;
  END $$;
  ROLLBACK`
