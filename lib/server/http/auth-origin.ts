import { BeckonError } from '../../contract/errors.ts'

/**
 * Refuses a change that a page of another origin made the browser send. SameSite alone would let through other
 * ports and sibling hosts. Browsers send `Origin` with every such request, so one with neither header is a program's.
 */
export function requireSameOrigin({ method, headers }: Request, publicUrl: string): void {
  if (method === 'GET' || method === 'HEAD') return
  const site = headers.get('sec-fetch-site') ?? 'same-origin'
  const origin = headers.get('origin')
  const host = headers.get('host')
  const own = [new URL(publicUrl).origin, `http://${host}`, `https://${host}`]
  if (site === 'same-origin' && (origin === null || own.includes(origin))) return
  throw new BeckonError(
    'forbidden',
    'This request came from another site. Behind a proxy, set BECKON_PUBLIC_URL to the address that people use.',
  )
}
