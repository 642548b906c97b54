import { isDeepStrictEqual } from 'node:util'
import { parse, stringify, TomlError } from 'smol-toml'
import type { JsonObject } from '../../../contract/common.ts'
import { objectOf } from '../../../contract/json.ts'
import type { Launch } from '../../connect/launch.ts'
import { withBlock } from '../../connect/marked-block.ts'
import { attempt } from '../../facts/real-path.ts'

function readToml(text: string): { beckon: unknown; others: JsonObject } {
  try {
    const { mcp_servers, ...settings } = parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' })
    const { beckon, ...servers } = objectOf(mcp_servers)
    return { beckon, others: { settings, servers } }
  } catch (error) {
    throw error instanceof TomlError ? new Error(`is not valid TOML at line ${error.line}`) : error
  }
}

/** Adds the MCP server, or with no `launch` removes it. Somebody's own server of that name stays. */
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

export const holdsOtherTomlServer = (text: string): boolean =>
  readToml(withBlock(text, 'codex', [])).beckon !== undefined
