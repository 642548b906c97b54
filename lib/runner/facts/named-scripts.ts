import { existsSync } from 'node:fs'
import { dirname, isAbsolute, join, relative } from 'node:path'
import { matchWildcard } from '../../core/scopes/glob.ts'
import { normalizePath } from '../../core/scopes/paths.ts'
import type { NamedScript } from '../../core/shell/questions.ts'
import { git } from './git.ts'
import { attempt, withAncestors } from './real-path.ts'
import { readSmallFile } from './small-file.ts'

const MAX_TEXT = 20_000
const MAX_PACKAGES = 200

type Manifest = { name?: unknown; scripts?: Record<string, unknown>; tasks?: Record<string, unknown> }

const manifestAt = (file: string): Manifest => attempt(() => JSON.parse(readSmallFile(file) ?? '')) ?? {}

/** The script itself comes last, since the command's other arguments are added to it. */
function scriptIn({ scripts, tasks }: Manifest, name: string): string {
  const table = scripts ?? tasks ?? {}
  const lines = [`pre${name}`, `post${name}`, name].flatMap((key) => table[key] ?? [])
  // In composer.json, `@php` is PHP and `@other` another script.
  return lines
    .flatMap((line) => (typeof line === 'string' ? line : []))
    .map((line) => line.replace(/^@(?=php |composer )/, '').replace(/^@/, 'composer '))
    .join('\n')
}

/** The recipes of a target, or of the first one, with those of all that it needs. Make's variables stay unknown. */
function recipeIn(makefile: string, target: string): string {
  const rules = [
    ...makefile.replaceAll('\\\n', ' ').matchAll(/^([^\s#.:=][^:=\n]*)::?(?![:=])(.*)\n((?:(?:\t.*|#.*)?\n)*)/gm),
  ]
  const wanted = new Set([target || rules[0]?.[1]?.split(' ')[0]])
  const recipes: string[] = []
  for (const name of wanted)
    for (const [, targets = '', needs = '', recipe = ''] of rules) {
      if (!targets.split(/\s+/).includes(name ?? '')) continue
      for (const need of needs.replace(/#.*/, '').split(/\s+/).filter(Boolean)) wanted.add(need)
      recipes.push(recipe)
    }
  return [...recipes.join('').matchAll(/^\t[\s@+-]*([^#\s].*)/gm)]
    .map(([, line = '']) =>
      line.replace(/\$\$|\$[({]MAKE[)}]|\$[({][^)}]*[)}]|\$./g, (found) =>
        found === '$$' ? '$' : /^..MAKE.$/.test(found) ? 'make' : '$1',
      ),
    )
    .map((line) => `(${line}\n)`)
    .join('\n')
}

/** The packages of the repository that the names pick; all of them if a name picks none. */
function packagesOf(folder: string, names: string[]): string[] {
  const listed = git(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ':/*package.json'])
  const files = (listed ?? '')
    .split('\0')
    .filter(Boolean)
    .map((file) => join(folder, file))
  const picks = (name: string, file: string): boolean => {
    const own = String(manifestAt(file).name)
    return [own, own.replace(/^@[^/]+\//, ''), relative(folder, dirname(file))].some((each) =>
      matchWildcard(name.replace(/^\.\//, ''), each),
    )
  }
  const picked = names.map((name) => files.filter((file) => picks(name, file)))
  return picked.some((each) => each.length === 0) ? files : [...new Set(picked.flat())]
}

/** The text of a script that a project keeps under a name, and where it runs. Null if there is none. */
export function readScripts({
  file,
  folder,
  name,
  workspaces,
}: NamedScript): { folder: string; text: string }[] | null {
  if (!isAbsolute(folder)) return null
  const places =
    file === 'Makefile'
      ? ['GNUmakefile', 'makefile', file].map((each) => join(folder, each))
      : withAncestors(folder).map((each) => join(each, file))
  const files = workspaces ? packagesOf(folder, workspaces) : places.filter(existsSync).slice(0, 1)
  const scripts = files
    .map((path) => ({
      folder: normalizePath(dirname(path)),
      text: (file === 'Makefile'
        ? recipeIn(`${readSmallFile(path) ?? ''}\n`, name)
        : scriptIn(manifestAt(path), name)
      ).slice(0, MAX_TEXT),
    }))
    .filter(({ text }) => text !== '')
  return scripts.length > 0 ? scripts.slice(0, MAX_PACKAGES) : null
}
