import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { attempt, withAncestors } from '../../facts/real-path.ts'
import { claudeCode } from './names.ts'

export const claudeConfig = (): string => process.env[claudeCode.folderVariable] || join(homedir(), claudeCode.folder)

/** Where a plugin is installed for this project, or else for the user. */
function pluginFolders(config: string, plugin: string, projects: string[]): string[] {
  type Install = { installPath: string; projectPath?: string }
  const read = (): string[] =>
    Object.entries<Install[]>(
      JSON.parse(readFileSync(join(config, 'plugins', 'installed_plugins.json'), 'utf8')).plugins,
    )
      .flatMap(([name, installs]) => (name.startsWith(`${plugin}@`) ? installs : []))
      .filter(({ projectPath }) => !projectPath || projects.includes(projectPath))
      .sort((a, b) => Number(!a.projectPath) - Number(!b.projectPath))
      .map(({ installPath }) => installPath)
  return attempt(read) ?? []
}

/** The folder of the skill that Claude Code knows as `name` or `plugin:name`. */
export function findSkillFolder(fullName: string, cwd: string): string | undefined {
  const [, plugin, name] = /^\/?(?:([^:/\\]+):)?([^:/\\]+)$/.exec(fullName.trim()) ?? []
  if (!name) return undefined
  const config = claudeConfig()
  const projects = withAncestors(resolve(cwd))
  const homes = plugin
    ? pluginFolders(config, plugin, projects)
    : [config, ...projects.map((each) => join(each, claudeCode.folder))]
  return homes.map((home) => join(home, 'skills', name)).find((folder) => existsSync(join(folder, 'SKILL.md')))
}
