import { hash } from 'node:crypto'
import type { Push } from '../../contract/facts.ts'
import { canonicalJson } from '../../contract/json.ts'
import type { Action } from '../../contract/requests.ts'
import { pushIdentity } from '../scopes/pushes.ts'

export { canonicalJson }

export const sha256 = (text: string): string => hash('sha256', text)

/** SHA-256 of the canonical JSON, in hex. */
export const digest = (value: unknown): string => sha256(canonicalJson(value))

/** What "this exact action" means: the tool, its arguments and, if there is one, the folder. */
export const actionDigest = ({ tool, args, cwd }: Action): string => digest({ tool, args, cwd })

/** Binds an approval to the commits that were shown with it. */
export function pushDigestOf(pushes: readonly Push[] | undefined): string | null {
  const identity = pushIdentity(pushes)
  return identity && sha256(identity)
}
