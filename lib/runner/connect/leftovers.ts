import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { RunnerName } from '../agents/names.ts'
import { SETUPS } from '../agents/setups.ts'
import type { Link } from '../projects.ts'
import { type Edit, openSettings } from './edits.ts'
import { localIgnores } from './git.ts'
import { findAllHooks, type InstalledHook, isByConnect } from './hook-settings.ts'
import { JsonText } from './json-text.ts'
import { launcherIn } from './launch.ts'
import { withBlock } from './marked-block.ts'
import { isOwnServer, serverPath } from './mcp-settings.ts'

/** Entries of Beckon's that no record lists: those of version 0.1, and any that were written or changed by hand. */
export interface Leftover {
  /** `wanted` stays. It is given when the file is about to be edited. */
  without(text: string, wanted?: Edit[]): string
  /** Whether Beckon made the file, and the folder that may go with it. */
  isOwn?: boolean | undefined
  folder?: string | undefined
}

const MARKS = /^# (?:Added by|End of) "beckon connect [\w-]+"\.\r?\n/gm

function withoutEntries(runner: RunnerName, file: string, isUserWide: boolean): Leftover['without'] {
  return (text, wanted) => {
    if (!/beckon/i.test(text)) return text
    const settings = openSettings(file, file.endsWith('.toml') ? text.replace(MARKS, '') : text, SETUPS[runner])
    const isWanted = (found: unknown): boolean =>
      (wanted ?? []).some((edit) =>
        isDeepStrictEqual(found, 'item' in edit ? edit.item : 'value' in edit && edit.value),
      )
    // A user-wide hook that somebody wrote by hand makes way for Beckon's, and comes back with the original.
    const goes = (hook: InstalledHook): boolean =>
      !isWanted(hook.entry) && (!isUserWide || !!wanted || isByConnect(hook))
    if (settings instanceof JsonText) {
      const next = (): InstalledHook | undefined => findAllHooks(settings, runner).find(goes)
      for (let hook = next(); hook; hook = next()) settings.remove(hook.path)
    }
    const server = settings.get(serverPath(file))
    if (isOwnServer(server) && !isWanted(server)) settings.remove(serverPath(file))
    return settings.text
  }
}

/** By file: in the user's settings, and in those of each cleared place. */
export function leftoversIn(
  runner: RunnerName,
  links: Link[],
  cleared: Pick<Link, 'root' | 'created'>[],
): Map<string, Leftover> {
  const { projectFiles, userFiles, secondHooks } = SETUPS[runner]
  const found = new Map<string, Leftover>()
  for (const file of [userFiles(), ...links.flatMap(({ files }) => files ?? [])].flatMap(Object.values))
    found.set(file, { without: withoutEntries(runner, file, true) })
  const [folder, whole] = [dirname(userFiles().hooks), (file: string): Edit[] => [{ file, text: '' }]]
  for (const { file } of [...whole(launcherIn(folder)), ...(secondHooks?.(folder, whole) ?? [])])
    found.set(file, { without: (text, wanted) => (wanted ? text : ''), isOwn: true })
  for (const { root, created } of cleared) {
    if (root === null) continue
    for (const name of projectFiles) {
      const file = join(root, name)
      const isOwn = created?.includes(name) || found.get(file)?.isOwn
      const folder = dirname(file) === root ? undefined : dirname(file)
      found.set(file, { without: withoutEntries(runner, file, false), isOwn, folder })
    }
    const ignores = created && localIgnores(root)
    if (!ignores) continue
    const [block, outer] = [ignores.prefix ? `${runner} in ${ignores.prefix}` : runner, found.get(ignores.file)]
    found.set(ignores.file, { without: (text) => withBlock(outer?.without(text) ?? text, block, []) })
  }
  return found
}
