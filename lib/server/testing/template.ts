import { createHash, randomUUID } from 'node:crypto'
import { cpSync, existsSync } from 'node:fs'
import { mkdtemp, readFile, rename, rm } from 'node:fs/promises'
import { tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { openEmbedded } from '../db/embedded/open.ts'
import { listMigrations, migrate } from '../db/migrate.ts'
import { createLog } from '../log.ts'
import { MIGRATIONS_DIR } from '../package-files.ts'

const ENGINE_MANIFEST = fileURLToPath(
  new URL('../../../node_modules/@electric-sql/pglite/package.json', import.meta.url),
)

async function templatePath(): Promise<string> {
  const hash = createHash('sha256').update(await readFile(ENGINE_MANIFEST))
  for (const name of await listMigrations(MIGRATIONS_DIR))
    hash.update(name).update(await readFile(join(MIGRATIONS_DIR, name, 'migration.sql')))
  return join(tmpdir(), `beckon-database-${userInfo().uid}-${hash.digest('hex').slice(0, 16)}`)
}

async function makeTemplate(path: string): Promise<void> {
  const draft = `${path}-${randomUUID()}`
  const { pool, engine } = await openEmbedded(draft, createLog('error'))
  await migrate(pool, MIGRATIONS_DIR)
  await pool.end()
  await engine.close()
  // Another worker may have finished first, and its template is as good.
  await rename(draft, path).catch(() => rm(draft, { recursive: true }))
}

/** Fills `directory` with an empty, migrated embedded database. Copying one is seconds quicker than making one. */
export async function copyEmbeddedTemplate(directory: string): Promise<void> {
  const template = await templatePath()
  if (!existsSync(template)) await makeTemplate(template)
  cpSync(template, directory, { recursive: true })
}

/** An embedded database for one test file. */
export async function createScratchDirectory(): Promise<{ directory: string; drop(): Promise<void> }> {
  const directory = await mkdtemp(join(tmpdir(), 'beckon-test-'))
  await copyEmbeddedTemplate(directory)
  return { directory, drop: () => rm(directory, { recursive: true }) }
}
