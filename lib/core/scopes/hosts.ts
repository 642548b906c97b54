/** A host as URLs spell it: lower case, international names in punycode, no final dot. */
export function normalizeHost(host: string): string {
  const lower = host.toLowerCase().replace(/(?<=[^.])\.$/, '')
  const wildcard = lower.startsWith('*.') ? '*.' : ''
  const url = `http://${lower.slice(wildcard.length)}`
  return /^[^\s/:@?#\\*]+$/.test(lower.slice(wildcard.length)) && URL.canParse(url)
    ? wildcard + new URL(url).hostname
    : lower
}

export const isLoopback = (host: string): boolean =>
  /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(host)

/** The host that a URL, with or without its scheme, leads to; null when clients could disagree about it. */
export function hostOfUrl(url: string): string | null {
  const authority = /^(?:[a-z][a-z0-9+.-]*:\/\/)?([^/?#]*)/i.exec(url.trim())?.[1] ?? ''
  if (/[\\\s]/.test(authority) || authority.endsWith(':') || !URL.canParse(`http://${authority}`)) return null
  const host = normalizeHost(new URL(`http://${authority}`).hostname)
  return /^(?:[\w.-]+|\[[\da-f:.]+\])$/.test(host) ? host : null
}
