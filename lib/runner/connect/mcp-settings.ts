import { isDeepStrictEqual } from 'node:util'
import { parse, stringify, TomlError } from 'smol-toml'
import type { JsonObject } from '../../contract/common.ts'
import { isJsonObject } from '../../contract/json.ts'
import { attempt } from '../facts/real-path.ts'
import { JsonText } from './json-text.ts'
import type { Launch } from './launch.ts'
import type { Layout } from './layouts.ts'
import { withBlock } from './marked-block.ts'

// A server called "beckon" that somebody set up in another way is theirs, and stays.

const ENTRY = ['mcpServers', 'beckon']

const isOurs = (entry: unknown): boolean =>
  isJsonObject(entry) && Array.isArray(entry.args) && entry.args.includes('mcp') && entry.args.includes('--runner')

const isOthers = (entry: unknown): boolean => entry !== undefined && !isOurs(entry)

/** Adds the MCP server, or with no `launch` removes it. */
export function setMcpServer(json: JsonText, launch: Launch | null): void {
  const found = json.get(ENTRY)
  if (isOthers(found) || isDeepStrictEqual(found, launch?.mcp)) return
  json.remove(ENTRY)
  if (launch) json.add(ENTRY, launch.mcp)
}

function readToml(text: string): { beckon: unknown; others: JsonObject } {
  try {
    const { mcp_servers, ...settings } = parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' })
    const { beckon, ...servers } = isJsonObject(mcp_servers) ? mcp_servers : ({} as JsonObject)
    return { beckon, others: { settings, servers } }
  } catch (error) {
    throw error instanceof TomlError ? new Error(`is not valid TOML at line ${error.line}`) : error
  }
}

/** The same for Codex, whose servers are in TOML. */
export function withTomlServer(text: string, launch: Launch | null): string {
  const { others } = readToml(text)
  const without = readToml(withBlock(text, 'codex', []))
  if (!isDeepStrictEqual(others, without.others)) throw new Error("has other settings between Beckon's two comments")
  if (without.beckon !== undefined) return text
  const lines = launch
    ? stringify({ mcp_servers: { beckon: launch.mcp } })
        .trim()
        .split('\n')
    : []
  const changed = withBlock(text, 'codex', lines)
  if (attempt(() => readToml(changed))) return changed
  throw new Error('has "mcp_servers" as an inline table, which cannot be added to; use [mcp_servers.NAME] tables')
}

/** Whether the runner's settings, whose text this is, hold a server called "beckon" that is not Beckon's own entry. */
export function holdsOtherServer(layout: Layout, text: string): boolean {
  if (layout.mcpFile.endsWith('.toml')) return readToml(withBlock(text, 'codex', [])).beckon !== undefined
  return isOthers(new JsonText(text, layout).get(ENTRY))
}
