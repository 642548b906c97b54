const HOME = '/inbox'

/** Where to go after signing in: `next` if it is a page of this origin, as the browser would parse it. */
export function destinationOf(next: string | null, origin: string): string {
  const url = next && URL.canParse(next, origin) ? new URL(next, origin) : null
  // The whole address is returned: a path alone can normalise to `//host`, which names another origin.
  return url?.href.startsWith(`${origin}/`) && url.pathname !== '/sign-in' ? url.href : origin + HOME
}
