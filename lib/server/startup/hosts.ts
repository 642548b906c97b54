import { isIP } from 'node:net'
import type { Settings } from './settings.ts'

/**
 * A page on another site can point its own name at this machine and then call Beckon as that name (DNS rebinding).
 * So Beckon answers only to its own names, and to those that no public DNS can hand out.
 */
export function knownHosts(
  settings: Pick<Settings, 'host' | 'publicUrl' | 'allowedHosts'>,
): (hostHeader: string | undefined) => boolean {
  const names = new Set([settings.host.toLowerCase(), ...settings.allowedHosts])
  if (settings.publicUrl) names.add(new URL(settings.publicUrl).hostname)
  return (hostHeader = '') => {
    const name = hostHeader.toLowerCase().replace(/:\d+$/, '')
    // A name with no dot is `localhost`, a container, a proxy's upstream, or an IPv6 address.
    return names.has(name) || !name.includes('.') || name.endsWith('.localhost') || isIP(name) !== 0
  }
}
