import { type Credentials, SIGN_IN_PATH } from '@/lib/contract/accounts'
import { BeckonError } from '@/lib/contract/errors'
import { problemSchema } from '@/lib/contract/problem'
import { destinationOf } from './next-path'

/** A full load, so that nothing read as an earlier person stays in memory. */
export function goOn(): void {
  location.replace(destinationOf(new URLSearchParams(location.search).get('next'), location.origin))
}

export async function enter({ email, password }: Credentials): Promise<void> {
  const response = await fetch(SIGN_IN_PATH, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ email, password }),
  }).catch(() => null)
  if (response?.ok) return goOn()
  const problem = problemSchema.safeParse(await response?.json().catch(() => null)).data
  throw problem
    ? new BeckonError(problem.code, problem.detail, problem.errors)
    : new BeckonError('unavailable', 'Beckon cannot be reached. Try again shortly.')
}
