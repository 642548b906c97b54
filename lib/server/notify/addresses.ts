import type { LookupAddress } from 'node:dns'
import { lookup } from 'node:dns/promises'
import { BlockList, isIPv6, type LookupFunction } from 'node:net'
import { type Destination, SendError } from './types.ts'

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4')

function ranges(...subnets: string[]): (address: string) => boolean {
  const list = new BlockList()
  for (const [network = '', bits] of subnets.map((subnet) => subnet.split('/'))) {
    list.addSubnet(network, Number(bits), familyOf(network))
    // BlockList knows IPv4 addresses mapped into IPv6, but not those behind a NAT64 gateway.
    if (!isIPv6(network)) list.addSubnet(`64:ff9b::${network}`, 96 + Number(bits), 'ipv6')
  }
  return (address) => list.check(address.replace(/%.*/, ''), familyOf(address))
}

/** Where clouds hand out a machine's credentials: link-local addresses, and the two such services outside them. */
const isLinkLocal = ranges('169.254.0.0/16', 'fe80::/10', 'fd00:ec2::254/128', '100.100.100.200/32')
export const isLoopback = ranges('127.0.0.0/8', '::1/128')
const isPrivate = ranges(
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '::/96',
  'fc00::/7',
)

/** Why nothing may be sent to a host that has these addresses, or null. */
export function refusalOf(addresses: readonly string[], publicOnly: boolean): string | null {
  if (addresses.some(isLinkLocal)) return 'This leads to a link-local address, which Beckon never sends to.'
  if (publicOnly && addresses.some((address) => isLoopback(address) || isPrivate(address)))
    return 'This leads into the local network, where only an admin can name a destination.'
  return null
}

export const hostOf = (url: string): string => new URL(url).hostname.replace(/^\[|\]$/g, '')

/** The destination's addresses, or a `SendError` if any of them is refused. */
export async function resolveDestination({ url, publicOnly }: Destination): Promise<LookupAddress[]> {
  const found = await lookup(hostOf(url), { all: true })
  const refusal = refusalOf(
    found.map(({ address }) => address),
    publicOnly,
  )
  if (refusal) throw new SendError(refusal)
  return found
}

/** Socket options that lead only to the addresses that were checked, whatever the name resolves to a moment later. */
export async function checkedRoute(
  destination: Destination,
): Promise<{ lookup: LookupFunction; autoSelectFamily: true }> {
  const found = await resolveDestination(destination)
  return { lookup: (_host, _options, done) => process.nextTick(done, null, found), autoSelectFamily: true }
}
