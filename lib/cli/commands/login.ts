import { rmSync } from 'node:fs'
import type { Command } from 'commander'
import { createCaller } from '../../client/transport.ts'
import { listTokens, revokeToken } from '../../contract/accounts.ts'
import { BeckonError } from '../../contract/errors.ts'
import { serverUrl } from '../../runner/connection.ts'
import { credentialsFile, readCredentials } from '../connection.ts'
import { toSeconds } from '../duration.ts'

async function login({ email, expires }: { email?: string; expires?: number | 'never' }): Promise<void> {
  const { signIn } = await import('../connect/sign-in.ts')
  const { url, expiresAt } = await signIn(serverUrl(), email, expires === 'never' ? null : expires)
  console.log(`Signed in to ${url}. The token is in ${credentialsFile()}.`)
  if (expiresAt) console.log(`It expires on ${expiresAt.slice(0, 10)}.`)
}

async function logout(): Promise<void> {
  const saved = readCredentials()
  if (!saved) return console.log('You are not signed in.')
  rmSync(credentialsFile(), { force: true })
  const call = createCaller({ url: saved.url, secret: saved.token })
  try {
    const { items } = await call(listTokens, { query: { limit: 1000 } })
    const token = items.find(({ hint }) => saved.token.endsWith(hint))
    if (token) await call(revokeToken, { params: { id: token.id } })
    console.log(`Signed out of ${saved.url}.`)
  } catch (error) {
    if (error instanceof BeckonError && error.status === 401)
      return console.log(`Signed out of ${saved.url}, which no longer accepts the token.`)
    console.log(`The token is forgotten, but not revoked; your account's page can do that. ${(error as Error).message}`)
  }
}

export function addLogin(program: Command): void {
  program
    .command('login')
    .description('Sign in to the Beckon at BECKON_URL, and save a personal token')
    .option('--email <address>', 'with BECKON_PASSWORD, nothing is asked')
    .option('--expires <duration>', 'how long the token lasts, such as 12h or 30d, or never (default: 90d)', (text) =>
      text === 'never' ? text : toSeconds(text),
    )
    .action(login)
  program.command('logout').description('Revoke and forget the saved sign-in').action(logout)
}
