import type { Command } from 'commander'
import { createCaller } from '../../client/transport.ts'
import { listTokens, revokeToken } from '../../contract/accounts.ts'
import { serverUrl } from '../connection.ts'
import { credentialsFile, forgetCredentials, readCredentials } from '../credentials.ts'

async function login({ email }: { email?: string }): Promise<void> {
  const { signIn } = await import('../connect/sign-in.ts')
  const { url } = await signIn(serverUrl(), email)
  console.log(`Signed in to ${url}. The token is in ${credentialsFile()}.`)
}

async function logout(): Promise<void> {
  const saved = readCredentials()
  if (!saved) return console.log('You are not signed in.')
  forgetCredentials()
  const call = createCaller({ url: saved.url, secret: saved.token })
  try {
    const { items } = await call(listTokens, { query: { limit: 1000 } })
    const token = items.find(({ hint }) => saved.token.endsWith(hint))
    if (token) await call(revokeToken, { params: { id: token.id } })
    console.log(`Signed out of ${saved.url}.`)
  } catch (error) {
    console.log(`The token is forgotten, but not revoked; your account's page can do that. ${(error as Error).message}`)
  }
}

export function addLogin(program: Command): void {
  program
    .command('login')
    .description('Sign in to the Beckon at BECKON_URL, and save a personal token')
    .option('--email <address>', 'with BECKON_PASSWORD, nothing is asked')
    .action(login)
  program.command('logout').description('Revoke and forget the saved sign-in').action(logout)
}
