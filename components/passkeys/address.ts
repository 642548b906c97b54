/** Why this page cannot use passkeys, if it cannot. */
export function passkeyObstacle(): string | undefined {
  const { hostname, port } = location
  if (hostname === '127.0.0.1' || hostname === '[::1]')
    return `Passkeys do not work at an IP address. Open Beckon at http://localhost${port && `:${port}`} instead.`
  if (!isSecureContext || /^[\d.]+$|^\[/.test(hostname)) return 'Passkeys need a host name with HTTPS, or localhost.'
  return undefined
}
