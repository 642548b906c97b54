import { isAbsolute, join } from 'node:path'
import type { JsonObject } from '../../contract/common.ts'
import { isJsonObject } from '../../contract/json.ts'
import { normalizePath } from '../../core/scopes/paths.ts'
import { filesOfType } from '../../core/shell/programs/searchers.ts'
import type { Search } from '../../core/shell/questions.ts'
import type { MappedCall, ToolUse } from '../hooks/types.ts'
import { textOf } from './payload.ts'
import { fromDiff, toDiff } from './text-diff.ts'

const sameKeys = (a: JsonObject, b: JsonObject): boolean =>
  Object.keys(a).length === Object.keys(b).length && Object.keys(a).every((key) => Object.hasOwn(b, key))

/** A tool whose arguments only have other names. `names` leads from the gate's to the runner's. */
export function renamed(tool: string, input: JsonObject, names: Record<string, string>): MappedCall {
  const given = Object.entries(names).filter(([, theirs]) => input[theirs] !== undefined)
  const args = Object.fromEntries(given.map(([ours, theirs]) => [ours, input[theirs]]))
  const restore = (edited: JsonObject): JsonObject | null =>
    sameKeys(args, edited) && given.every(([ours]) => typeof edited[ours] === typeof args[ours])
      ? { ...input, ...Object.fromEntries(given.map(([ours, theirs]) => [theirs, edited[ours]])) }
      : null
  return { tool, args, restore }
}

/** A tool that the gate knows only by an admin's rules. */
export function unknownTool({ name, input }: ToolUse): MappedCall {
  // Sharing a built-in's name must not make it pass for one.
  const tool = /^(?:shell|fetch|edit_files|(?:read|write|delete)_file)$/.test(name) ? `runner.${name}` : name
  return { tool, args: input, restore: (edited) => edited }
}

/** A search of the path in the argument `name`, else of the working folder, for files that match `globs`. */
export function search({ input, cwd }: ToolUse, name: string, globs: unknown[] = []): MappedCall {
  const folder = textOf(input[name]) ?? cwd
  const [path = folder, ...paths] = globs
    .flatMap((glob) => textOf(glob) ?? [])
    .map((glob) => (isAbsolute(glob) ? glob : join(folder, glob)))
  if (path !== folder) return { tool: 'read_file', args: { path }, paths, restore: () => null }
  return { ...renamed('read_file', { ...input, [name]: folder }, { path: name }), paths }
}

/** A search that shows only the names of files. */
export const listing = (use: ToolUse, name: string, globs: unknown[] = []): MappedCall => ({
  ...search(use, name, globs),
  shows: 'names',
})

/** A search that shows the lines which match the argument `pattern`, or without one all the lines. */
export function lineSearch(use: ToolUse, name: string, globs: unknown[], how: Omit<Search, 'path'> = {}): MappedCall {
  const { input, cwd } = use
  const mapped = search(use, name, globs)
  if (input.output_mode === 'files_with_matches' || input.output_mode === 'count') return { ...mapped, shows: 'names' }
  const pattern = input.multiline ? undefined : textOf(input.pattern)
  const include = globs.flatMap((glob) => textOf(glob)?.split(/\s+|,(?![^{]*\})/) ?? [])
  const type = textOf(input.type)
  const shows: Search = {
    path: normalizePath(textOf(input[name]) ?? '.', cwd),
    deep: true,
    patterns: pattern ? [pattern] : undefined,
    syntax: input.fixed_strings ? 'fixed' : 'extended',
    ignoresCase: input['-i'] === true,
    include: type ? [...include, filesOfType(type)] : include,
    ...how,
    // A glob that a file matches overrides what git ignores.
    ...(include.length > 0 && { skipsIgnored: false }),
  }
  return { ...mapped, shows }
}

/** `{file_path, old_string, new_string}`, or several such `edits` of one file, as diffs. */
export function replacement(input: JsonObject, flags: string[]): MappedCall {
  const several = Array.isArray(input.edits)
  const edits = (Array.isArray(input.edits) ? input.edits : [input]).filter(isJsonObject)
  const changes = edits.map((edit) => ({
    path: input.file_path,
    diff: toDiff(String(edit.old_string ?? ''), String(edit.new_string ?? '')),
  }))
  const set = flags.flatMap((flag) => edits.flatMap((edit) => (edit[flag] ? [[flag, edit[flag]] as const] : [])))
  const args = { changes, ...Object.fromEntries(set) }

  function restore(edited: JsonObject): JsonObject | null {
    const { changes: given } = edited
    if (!sameKeys(args, edited) || set.some(([flag, value]) => edited[flag] !== value)) return null
    if (!Array.isArray(given) || given.length !== edits.length || !given.every(isJsonObject)) return null
    const file_path = given[0]?.path
    const restored = given.map(({ path, diff }, at) => {
      const texts = path === file_path && typeof diff === 'string' && fromDiff(diff)
      return texts && { ...edits[at], old_string: texts.before, new_string: texts.after }
    })
    if (!restored.every(Boolean)) return null
    return several ? { ...input, file_path, edits: restored } : { ...restored[0], file_path }
  }
  return { tool: 'edit_files', args, restore }
}
