import { rmSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import manifest from '../../../package.json' with { type: 'json' }
import { attempt } from '../../runner/facts/real-path.ts'
import { isSameServer, logFile, readSaved, type Saved, savedFile } from '../../runner/local/saved.ts'
import { startSaved } from '../../runner/local/start.ts'
import { readLinks } from '../../runner/projects.ts'
import { savePrivate } from '../../runner/replace-file.ts'
import { CliError } from '../../server/host/cli-error.ts'
import { changeLinks } from '../connect/links.ts'
import { credentialsFile, readCredentials } from '../connection.ts'
import { printLines } from '../output.ts'
import { stopBackground } from './down.ts'
import { connectFound, ensureAccount, type FirstRunFlags } from './first-run.ts'
import { askBackground, type Running } from './lock.ts'
import { settingsToSave } from './settings.ts'

type Flags = FirstRunFlags & { port?: string; host?: string; dataDir?: string; reset?: boolean }

/** A first start makes the database, and an upgrade backs it up. */
const START_MS = 110_000

/** Settings with which it does not start are not kept, or no hook could start it either. */
async function start(wanted: Saved, earlier: Saved | null): Promise<Running> {
  savePrivate(savedFile(), wanted)
  try {
    await startSaved(wanted, START_MS)
    const running = await askBackground('/setup')
    if (!running) throw new CliError(`Beckon ended as soon as it had started. See ${logFile()}.`)
    savePrivate(savedFile(), {
      ...wanted,
      url: running.url,
      env: { ...wanted.env, BECKON_PORT: new URL(running.url).port || '80' },
    })
    return running
  } catch (error) {
    if (earlier) savePrivate(savedFile(), earlier)
    else rmSync(savedFile())
    throw error
  }
}

/** The sign-in and the connections follow it to a new port, and the hooks to where Node and Beckon now are. */
async function bringAlong(from: string, to: string): Promise<void> {
  const credentials = readCredentials()
  if (credentials && from !== to && isSameServer(credentials.url, from))
    savePrivate(credentialsFile(), { ...credentials, url: to })
  for (const runner of new Set(readLinks().map((link) => link.runner)))
    await changeLinks(runner, (links) =>
      links.map((link) => (isSameServer(link.url, from) ? { ...link, url: to } : link)),
    )
}

export async function up(flags: Flags): Promise<void> {
  const earlier = flags.reset ? attempt(readSaved) : readSaved()
  const wanted = settingsToSave(flags, flags.reset ? null : earlier)
  let running = await askBackground('/setup')
  if (running?.version !== manifest.version || !isDeepStrictEqual(wanted, earlier)) {
    if (earlier) savePrivate(savedFile(), { ...earlier, stopped: true })
    await stopBackground()
    console.log(earlier ? 'Starting Beckon.' : 'Starting Beckon. The first start takes some seconds.')
    running = await start(wanted, earlier)
  }
  const database = wanted.env.DATABASE_URL ? 'the database of DATABASE_URL' : wanted.env.BECKON_DATA_DIR
  printLines([`Beckon is running at ${running.publicUrl}, with its data in ${database}.`])
  await bringAlong(earlier?.url ?? running.url, running.url)
  const person = await ensureAccount(running, flags)
  if (person) await connectFound(person, flags)
}
