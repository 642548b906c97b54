import type { JsonObject } from '../../../contract/common.ts'
import type { MappedCall } from '../../hooks/types.ts'
import { textOf } from '../payload.ts'

// Codex trims a line before it looks for a header, so this does too.
const HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to): (.*\S)/
const FRAME = /^\s*\*\*\* (?:Begin|End) Patch\s*$/

/** A command that is nothing but a patch, which Codex applies itself: `[cd FOLDER &&] apply_patch <<EOF`. */
const IN_SHELL =
  /^(\s*(?:cd +(?:(\w[\w./@+-]*|[./][\w./@+-]*)|'([^'~-][^']*)'|"([^"$`\\~-][^"$`\\]*)") *&& *)?apply_?patch *<< *(['"]?)(\w+)\5\n)(.*)(\n\6\s*)$/s

type Change = { path: string; diff: string }

/** One change for each header, holding the patch's own lines from there to the next. */
function changesOf(patch: string): Change[] {
  const changes: Change[] = []
  for (const line of patch.trim().split('\n')) {
    const path = HEADER.exec(line)?.[2]?.trim()
    const last = changes.at(-1)
    if (path) changes.push({ path, diff: line })
    else if (last && !FRAME.test(line)) last.diff += `\n${line}`
  }
  return changes
}

/** What a patch needs, wherever in `text` it is. As with `mv`, a move deletes its source. */
export function patchScopes(text: string): string[] {
  const changes = changesOf(text)
  const kindAt = (at: number): string | undefined => HEADER.exec(changes[at]?.diff ?? '')?.[1]
  const deletes = (at: number): boolean => kindAt(at) === 'Delete File' || kindAt(at + 1) === 'Move to'
  return changes.map(({ path }, at) => `filesystem.${deletes(at) ? 'delete' : 'write'}:${path}`)
}

/** Null unless a shell, too, would do no more with `command` than hand the patch over. */
export function patchInShell(
  command: string,
): { head: string; patch: string; tail: string; folder?: string | undefined } | null {
  const [, head, bare, single, double, quote, mark = '', patch = '', tail = ''] = IN_SHELL.exec(command) ?? []
  if (!head || patch.split('\n').includes(mark) || (!quote && /[$`\\]/.test(patch))) return null
  return { head, patch, tail, folder: bare ?? single ?? double }
}

export function mapPatch(input: JsonObject): MappedCall {
  const wrapped = patchInShell(String(input.command))
  const patch = wrapped?.patch ?? String(input.command ?? '')
  function restore(edited: JsonObject): JsonObject | null {
    if (!Array.isArray(edited.changes) || Object.keys(edited).length > 1) return null
    const given: Partial<Change>[] = edited.changes
    const command = [
      '*** Begin Patch',
      ...given.map((change) => change?.diff?.replace(/\n$/, '')),
      '*** End Patch\n',
    ].join('\n')
    // The gate judged the paths, so the patch must name the same ones.
    const paths = (changes: Partial<Change>[]): string => JSON.stringify(changes.map((change) => change?.path))
    if (paths(changesOf(command)) !== paths(given)) return null
    if (!wrapped) return { ...input, command }
    const line = wrapped.head + command.trimEnd() + wrapped.tail
    return patchInShell(line) && { ...input, command: line }
  }
  const scopes = patchScopes(patch).filter((scope) => scope.startsWith('filesystem.delete'))
  return {
    tool: 'edit_files',
    args: { changes: changesOf(patch) },
    folder: wrapped?.folder ?? textOf(input.workdir),
    scopes,
    restore,
  }
}
