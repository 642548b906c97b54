import { isJsonObject } from '../../contract/json.ts'
import { openSettings } from './edits.ts'
import { withFile } from './files.ts'
import type { Setup } from './setup.ts'

export const serverPath = (file: string): string[] => [file.endsWith('.toml') ? 'mcp_servers' : 'mcpServers', 'beckon']

export const isOwnServer = (entry: unknown): boolean =>
  isJsonObject(entry) && Array.isArray(entry.args) && entry.args.includes('mcp') && entry.args.includes('--runner')

/** A server called "beckon" that somebody set up in another way is theirs, and stays. */
export function holdsOtherServer(setup: Setup, file: string): boolean {
  const entry = withFile(file, (text) => openSettings(file, text ?? '', setup).get(serverPath(file)))
  return entry !== undefined && !isOwnServer(entry)
}
