import { isUtf8 } from 'node:buffer'
import { readdir, readFile, realpath, stat } from 'node:fs/promises'
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { messageOf } from '../contract/errors.ts'
import type { OptionTask } from '../contract/interactions.ts'
import type { Block } from '../contract/skills.ts'
import { readManifest } from '../core/skills/manifest.ts'
import { optionTasks } from '../core/skills/select.ts'
import { INTERACTIONS_FILE, MANIFEST_FILE, parseSkill, type Skill, signalRemarks } from '../core/skills/skill.ts'

const SKILL_FILE_KIB = 256
/** The whole text goes into a model's context. */
const OPTIONS_FILE_KIB = 64

async function readText(path: string, limitKib: number): Promise<string> {
  const found = await stat(path)
  if (!found.isFile()) throw new Error('It is not a file.')
  if (found.size > limitKib * 1024) throw new Error(`It is larger than ${limitKib} KiB.`)
  const bytes = await readFile(path)
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('It is not UTF-8 text. Save it as UTF-8.')
  return new TextDecoder().decode(bytes)
}

/** The path of `name` in `place`, in whatever case it was saved. */
async function findFile(folder: string, place: string, name: string): Promise<string | undefined> {
  const names = await readdir(join(folder, place)).catch((): string[] => [])
  const found = names.includes(name) ? name : names.find((each) => each.toLowerCase() === name.toLowerCase())
  return found && [place, found].filter(Boolean).join('/')
}

/** Reads a skill's folder. What is wrong with its files is in the result, for `lintSkill`, and is not thrown. */
export async function loadSkill(folder: string): Promise<Skill> {
  const manifestFile = await findFile(folder, '', MANIFEST_FILE)
  const atRoot = await findFile(folder, '', INTERACTIONS_FILE)
  const file = (await findFile(folder, 'references', INTERACTIONS_FILE)) ?? atRoot
  const unread: Skill['problems'] = []
  const read = async (name: string | undefined): Promise<string | null> => {
    try {
      return name ? await readText(join(folder, name), SKILL_FILE_KIB) : null
    } catch (error) {
      unread.push({ file: name ?? '', line: 1, message: messageOf(error) })
      return null
    }
  }
  if (!manifestFile && !file)
    unread.push({
      file: MANIFEST_FILE,
      line: 1,
      message: `There is no ${MANIFEST_FILE} in ${folder}. Name a skill's folder.`,
    })

  const manifestText = await read(manifestFile)
  const manifest = manifestText === null ? null : readManifest(manifestText)
  const ref = { id: manifest?.name ?? basename(resolve(folder)), version: manifest?.version }
  const text = await read(file)
  const skill =
    text === null ? { ...ref, file: INTERACTIONS_FILE, declarations: [], problems: [] } : parseSkill(ref, text, file)
  const { problems, warnings } =
    unread.length > 0 ? { problems: unread, warnings: [] } : signalRemarks(manifest, !!file)
  if (atRoot && atRoot !== file)
    warnings.push({ file: atRoot, line: 1, message: `It is ignored, since there is ${file}.` })
  return { ...skill, problems: [...problems, ...skill.problems], warnings }
}

function requireInside(root: string, path: string): string {
  const way = relative(root, path)
  if (way.split(sep)[0] === '..' || isAbsolute(way)) throw new Error('It lies outside the project.')
  return path
}

async function withContent(task: OptionTask, project: string): Promise<OptionTask> {
  if (task.path === undefined) return task
  try {
    const root = await realpath(project)
    // Judged as written, and again once symbolic links are followed.
    const path = requireInside(
      root,
      await realpath(requireInside(root, resolve(root, task.path.replaceAll('\\', '/')))),
    )
    return { ...task, content: await readText(path, OPTIONS_FILE_KIB) }
  } catch (error) {
    return {
      ...task,
      problem: (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'There is no such file.' : messageOf(error),
    }
  }
}

/** What the agent needs to work out a block's dynamic options, with the text of each file from inside `project`. */
export const readOptionTasks = (block: Block, project: string): Promise<OptionTask[]> =>
  Promise.all(optionTasks(block).map((task) => withContent(task, project)))
