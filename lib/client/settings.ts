import { BeckonError, invalidField } from '../contract/errors.ts'
import { DEFAULT_URL } from '../contract/operation.ts'
import type { Connection } from './transport.ts'

export interface BeckonOptions {
  /** By default `BECKON_URL`, else Beckon's own default address on this machine. */
  url?: string | undefined
  /** An agent's key. By default `BECKON_KEY`. */
  key?: string | undefined
  /** Names this run of the agent in every request and call. Session grants need one. */
  session?: string | undefined
  /** The folder that tool calls run in, against which their relative paths are read. */
  cwd?: string | undefined
  /** How long to keep trying to send a request while Beckon is down. By default 30. */
  retrySeconds?: number | undefined
}

export function toConnection(options: BeckonOptions): Connection {
  const env = globalThis.process?.env
  const url = (options.url ?? env?.BECKON_URL)?.trim() || DEFAULT_URL
  const secret = (options.key ?? env?.BECKON_KEY)?.trim()
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw invalidField('url', `${JSON.stringify(url)} is not an http or https address. Check BECKON_URL.`)
  if (!secret)
    throw new BeckonError(
      'unauthenticated',
      'There is no key. Create an agent in Beckon, and set BECKON_KEY to its key.',
    )
  if (!/^[!-~]+$/.test(secret))
    throw new BeckonError('unauthenticated', 'The key holds characters that no key has. Copy BECKON_KEY again.')
  return { url, secret }
}
