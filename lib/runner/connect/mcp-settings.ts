import { isDeepStrictEqual } from 'node:util'
import { isJsonObject } from '../../contract/json.ts'
import { JsonText } from './json-text.ts'
import type { Launch } from './launch.ts'
import type { Setup } from './setup.ts'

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

/** Whether the runner's settings, whose text this is, hold a server called "beckon" that is not Beckon's own entry. */
export function holdsOtherServer(setup: Setup, text: string): boolean {
  return setup.mcpFormat?.holdsOtherServer(text) ?? isOthers(new JsonText(text, setup).get(ENTRY))
}
