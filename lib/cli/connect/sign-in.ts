import { hostname } from 'node:os'
import { isCancel, password as promptPassword, text as promptText } from '@clack/prompts'
import { type Connection, createCaller } from '../../client/transport.ts'
import { logIn } from '../../contract/accounts.ts'
import { serverUrl } from '../../runner/connection.ts'
import { savePrivate } from '../../runner/replace-file.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { credentialsFile, personConnection, readCredentials } from '../connection.ts'

export const atTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY)

export function unlessCancelled<T>(answer: T): Exclude<T, symbol> {
  if (isCancel(answer)) throw new CliError('Cancelled.')
  return answer as Exclude<T, symbol>
}

/** Trades an email address and a password for a token, and saves that. It asks for what is missing. */
export async function signIn(
  url: string,
  givenEmail?: string,
  ttlSeconds?: number | null,
  givenPassword: string | undefined = process.env.BECKON_PASSWORD,
): Promise<Connection & { expiresAt: string | null }> {
  if (!(givenEmail && givenPassword) && !atTerminal())
    throw new CliError('Without a terminal, give --email and set BECKON_PASSWORD.', EXIT.usage)
  const email = givenEmail || unlessCancelled(await promptText({ message: `Your email address at ${url}` }))
  const password = givenPassword || unlessCancelled(await promptPassword({ message: 'Password' }))
  const name = `beckon login on ${hostname().slice(0, 60)}`
  const saved = readCredentials()
  const body = {
    email,
    password,
    name,
    ttl_seconds: ttlSeconds,
    previous_token: saved?.url === url ? saved.token : undefined,
  }
  const { token, expires_at } = await createCaller({ url })(logIn, { body })
  savePrivate(credentialsFile(), { url, token })
  return { url, secret: token, expiresAt: expires_at }
}

/** The person's connection, after signing them in if they are not and can be asked. */
export async function signedInConnection(projectUrl: string | undefined): Promise<Connection> {
  try {
    return personConnection(projectUrl)
  } catch (error) {
    if (error instanceof CliError && error.exitCode === EXIT.refused && atTerminal())
      return signIn(serverUrl(projectUrl))
    throw error
  }
}
