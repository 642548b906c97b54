import { hash, randomBytes } from 'node:crypto'

export const AGENT_KEY_PREFIX = 'bk_agent_'
export const TOKEN_PREFIX = 'bk_token_'

export interface Secret {
  text: string
  hash: string
  /** Enough of its end to recognise it in a list. */
  hint: string
}

/** A fast hash is enough: secrets are 256 random bits, so there is nothing to guess. */
export const hashSecret = (text: string): string => hash('sha256', text)

export function newSecret(prefix: string): Secret {
  const text = prefix + randomBytes(32).toString('hex')
  return { text, hash: hashSecret(text), hint: text.slice(-4) }
}
