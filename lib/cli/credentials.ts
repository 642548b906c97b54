import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { savePrivate } from '../runner/replace-file.ts'
import { CliError } from '../server/host/cli-error.ts'
import { beckonHome } from '../server/host/home.ts'

const credentialsSchema = z.object({ url: z.string(), token: z.string() })
/** A person's saved sign-in. */
export type Credentials = z.infer<typeof credentialsSchema>

export const credentialsFile = (): string => join(beckonHome(), 'credentials.json')

export function readCredentials(): Credentials | null {
  try {
    return credentialsSchema.parse(JSON.parse(readFileSync(credentialsFile(), 'utf8').trim()))
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null
    throw new CliError(`Cannot read the saved sign-in in ${credentialsFile()}. Run "beckon login" again.`)
  }
}

export function saveCredentials(credentials: Credentials): void {
  savePrivate(credentialsFile(), credentials)
}

export function forgetCredentials(): void {
  rmSync(credentialsFile(), { force: true })
}
