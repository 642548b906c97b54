import { BlockList, isIP } from 'node:net'
import { networkInterfaces } from 'node:os'
import { normalizeHost } from '../../core/scopes/hosts.ts'

/** What one command may connect to. */
export interface Reach {
  hosts: string[]
  ports: number[]
  /** Each a `host` or `host:port`. */
  registries: string[]
  /** The addresses of every Beckon that this machine knows. */
  beckons: string[]
}

export interface Target {
  host: string
  port: number
  /** Where the name leads. None before it is looked up, or when another proxy will do that. */
  addresses?: string[]
}

export const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]']
export const portOf = ({ port, protocol }: URL): number => Number(port) || (protocol === 'https:' ? 443 : 80)
export const withoutBrackets = (host: string): string => host.replace(/^\[|\]$/g, '')
const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4')

/** This machine's own, and the link-local ones at which a cloud hands out its credentials. */
function isNear(address: string): boolean {
  const near = new BlockList()
  const own = Object.values(networkInterfaces()).flatMap((list = []) => list.map((each) => each.address))
  for (const range of ['127.0.0.0/8', '0.0.0.0/8', '169.254.0.0/16', '::/127', 'fe80::/10', 'fd00:ec2::/32', ...own]) {
    const [start = '', bits = isIP(start) === 6 ? 128 : 32] = range.split('/')
    near.addSubnet(start, Number(bits), familyOf(start))
  }
  return near.check(address, familyOf(address))
}

const covers = (granted: string, host: string): boolean =>
  granted === '*' || granted === host || (granted.startsWith('*.') && host.endsWith(granted.slice(1)))

/** `downloads` is for a registry that was not also granted. */
export function judge(reach: Reach, { host: given, port, addresses = [] }: Target): 'open' | 'downloads' | 'closed' {
  const host = normalizeHost(given)
  const literal = withoutBrackets(host)
  const isLoopback = LOOPBACK_NAMES.includes(host)
  const near = isLoopback || (isIP(literal) ? isNear(literal) : addresses.some(isNear))
  const isBeckon = (url: URL): boolean => portOf(url) === port && (near || url.hostname === host)
  if (reach.beckons.some((url) => isBeckon(new URL(url)))) return 'closed'
  // A granted name may be pointed at this machine, so here it takes the port, or the very address.
  const isGranted = isLoopback
    ? reach.ports.includes(port)
    : near
      ? isIP(literal) > 0 && !/^(?:0\.|::)/.test(literal) && reach.hosts.includes(host)
      : reach.hosts.some((granted) => covers(granted, host))
  if (isGranted) return 'open'
  const names = [`${host}:${port}`, ...(port === 80 || port === 443 ? [host] : [])]
  return names.some((name) => reach.registries.includes(name)) ? 'downloads' : 'closed'
}
