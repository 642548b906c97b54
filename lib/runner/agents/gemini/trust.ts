import { dirname, join } from 'node:path'
import { objectOf } from '../../../contract/json.ts'
import type { Edit } from '../../connect/edits.ts'
import { settingIn } from '../../connect/read-setting.ts'
import { realPath } from '../../facts/real-path.ts'
import { holds, worktreesOf } from '../../facts/repository.ts'
import { isProject, type Link } from '../../projects.ts'
import { geminiHome } from './sandbox.ts'

// In a folder that it does not trust, Gemini CLI runs no MCP server and no hook of its settings, not even the user's.

const trustFile = (folder: string): string =>
  process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(folder, 'trustedFolders.json')
const extensionIn = (folder: string): string => join(folder, 'extensions/beckon')

/** The longest rule that holds a folder decides. */
function ruleFor(file: string, folder: string): unknown {
  const rules = Object.entries(objectOf(settingIn(file))).sort(([a], [b]) => b.length - a.length)
  return rules.find(([path, level]) => holds(realPath(level === 'TRUST_PARENT' ? dirname(path) : path), folder))?.[1]
}

/** An extension's hooks run in every folder, and one with the same command as a setting's runs once. */
export const asExtension = (folder: string, hooksIn: (file: string) => Edit[]): Edit[] => [
  { file: join(extensionIn(folder), 'gemini-extension.json'), text: '{ "name": "beckon", "version": "1.0.0" }\n' },
  ...hooksIn(join(extensionIn(folder), 'hooks/hooks.json')),
]

/** Only what the person connected by name, and never against a rule of theirs. */
export function trustFolders(hooksFile: string, _text: string, links: Link[]): Edit[] {
  const file = trustFile(dirname(hooksFile))
  return links
    .filter(isProject)
    .filter(({ by_global, files }) => !by_global && files?.hooks === hooksFile)
    .flatMap((project) => worktreesOf(project).filter((each) => each === project.root || !holds(project.root, each)))
    .filter((folder) => ruleFor(file, folder) !== 'DO_NOT_TRUST')
    .map((folder) => ({ file, path: [folder], value: 'TRUST_FOLDER' }))
}

export async function untrustedFolder(hooksFile: string, folder?: string): Promise<string | null> {
  const own = join(geminiHome(), '.gemini')
  if (folder === undefined || settingIn(join(own, 'settings.json'), 'security.folderTrust.enabled') === false)
    return null
  if (/^TRUST_/.test(String(ruleFor(trustFile(own), folder)))) return null
  const isMirrored = dirname(hooksFile) === own && settingIn(join(extensionIn(own), 'hooks/hooks.json'), 'hooks')
  const lost = isMirrored ? "Beckon's MCP tools, and the hook runs only as an extension" : 'the hook'
  return `Gemini CLI does not trust this folder, so it leaves out ${lost}. Start it here and trust the folder.`
}
