import {
  Client,
  type ClientCapabilities,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client'

export const ERAS = ['legacy', 'modern'] as const
export type Era = (typeof ERAS)[number]

/** The official client, connected in one protocol era. */
export async function connectMcp(
  era: Era,
  transport: Transport,
  capabilities: ClientCapabilities = {},
): Promise<Client> {
  const versionNegotiation = era === 'modern' ? { mode: { pin: '2026-07-28' } } : undefined
  const client = new Client({ name: 'test', version: '1' }, { capabilities, versionNegotiation })
  await client.connect(transport)
  return client
}

export const mcpOverHttp = (url: string, key: string, query = ''): Transport =>
  new StreamableHTTPClientTransport(new URL(`/api/mcp${query}`, url), {
    requestInit: { headers: { authorization: `Bearer ${key}` } },
  })

/** All the text of a tool's result. */
export const textOf = ({ content }: { content: { type: string; text?: string }[] }): string =>
  content.map(({ text }) => text).join('\n')
