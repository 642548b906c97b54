import { type Credentials, SIGN_IN_PATH } from '../../contract/accounts.ts'

/** Posts to the sign-in endpoint as the dashboard does. `cookie` is what a browser would send from then on. */
export async function signInAt(
  url: string,
  credentials: Credentials,
  headers: Record<string, string> = {},
): Promise<{ status: number; detail: string | undefined; setCookie: string; cookie: string }> {
  const response = await fetch(url + SIGN_IN_PATH, {
    method: 'POST',
    headers: { 'content-type': 'application/json', origin: url, ...headers },
    body: JSON.stringify({ email: credentials.email, password: credentials.password }),
  })
  const setCookie = response.headers.get('set-cookie') ?? ''
  const { detail } = await response.json()
  return { status: response.status, detail, setCookie, cookie: setCookie.split(';')[0] ?? '' }
}

export const tokenOf = (link: string | null): string => new URL(link ?? '').searchParams.get('token') ?? ''
