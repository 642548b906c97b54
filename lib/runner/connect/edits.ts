import { isDeepStrictEqual } from 'node:util'
import { JsonText } from './json-text.ts'
import { withBlock } from './marked-block.ts'
import { TomlText } from './toml-text.ts'

/** Something that holds in a file for as long as a runner is connected. `file` is absolute. */
export type Edit = { file: string } & (
  | /** A setting, in JSON or, by the file's name, TOML. */ { path: string[]; value: unknown }
  | /** One more item in a list. */ { path: string[]; item: unknown }
  | /** Lines in a file that has `#` comments. */ { lines: string[] }
  | /** A file of Beckon's own. */ { text: string }
)

/** An edit that changed something, with what it replaced. */
export interface Applied {
  edit: Edit
  previous?: unknown
}

/** How a runner's files are read and marked. */
export interface Format {
  runner: string
  comments: boolean
}

export const openSettings = (file: string, text: string, format: Pick<Format, 'comments'>): JsonText | TomlText =>
  file.endsWith('.toml') ? new TomlText(text) : new JsonText(text, format)

function listAt(settings: JsonText | TomlText, path: string[]): unknown[] {
  const list = settings.get(path) ?? []
  if (Array.isArray(list)) return list
  throw new Error(`has a "${path.join('.')}" that is not an array`)
}

/** The text in which `edit` holds, and what it replaced. */
export function applyEdit(text: string, edit: Edit, format: Format): { text: string; previous?: unknown } {
  if ('text' in edit) return { text: edit.text }
  if ('lines' in edit) return { text: withBlock(text, format.runner, edit.lines) }
  const settings = openSettings(edit.file, text, format)
  if ('value' in edit) {
    const previous = settings.get(edit.path)
    if (isDeepStrictEqual(previous, edit.value)) return { text }
    settings.set(edit.path, edit.value)
    return { text: settings.text, previous }
  }
  const list = listAt(settings, edit.path)
  if (list.some((item) => isDeepStrictEqual(item, edit.item))) return { text }
  if (settings instanceof JsonText) settings.add([...edit.path, -1], edit.item)
  else settings.set(edit.path, [...list, edit.item])
  return { text: settings.text }
}

/** Takes an edit back. What somebody has changed since is theirs, and stays. */
export function undoEdit(text: string, { edit, previous }: Applied, format: Format): string {
  if ('text' in edit) return ''
  if ('lines' in edit) return withBlock(text, format.runner, [])
  const settings = openSettings(edit.file, text, format)
  if ('value' in edit) {
    if (!isDeepStrictEqual(settings.get(edit.path), edit.value)) return text
    if (previous === undefined) settings.remove(edit.path)
    else settings.set(edit.path, previous)
    return settings.text
  }
  const list = listAt(settings, edit.path)
  const at = list.findIndex((item) => isDeepStrictEqual(item, edit.item))
  if (at === -1) return text
  if (settings instanceof JsonText) settings.remove([...edit.path, at])
  else if (list.length === 1) settings.remove(edit.path)
  else settings.set(edit.path, list.toSpliced(at, 1))
  return settings.text
}
