import { relative } from 'node:path'
import { plural } from '../core/wording/grammar.ts'
import { formatDateTime } from '../core/wording/time-words.ts'
import { holds } from '../runner/facts/repository.ts'
import type { Saved } from '../runner/undo/snapshots.ts'
import { snapshotsAround, type Undone, undo } from '../runner/undo/undo.ts'
import { CliError, EXIT } from '../server/host/cli-error.ts'
import { oneLine, printJson, printTable } from './output.ts'

type Flags = { list?: boolean; dryRun?: boolean; json?: boolean }

const SHOWN_FILES = 20

const itemOf = ({ call, at, summary, session, root }: Saved) => ({
  call,
  at: new Date(at).toISOString(),
  summary,
  session: session ?? null,
  root,
})

function list(json: boolean | undefined): void {
  const items = snapshotsAround(process.cwd()).map(itemOf)
  if (json) printJson({ items })
  else if (items.length === 0) console.log('There is no snapshot of this folder yet.')
  else
    printTable(
      { CALL: ({ call }) => call, TAKEN: ({ at }) => formatDateTime(at), BEFORE: ({ summary }) => summary },
      items,
    )
}

function resultOf({ saved, call, changes, newer, failures }: Undone) {
  const failed = new Set(failures.map(({ path }) => path))
  const named = (path: string): string => relative(saved.root, path)
  const isHistory = (path: string): boolean =>
    Boolean(saved.git && holds(saved.git, path)) || /(?:^|\/)\.git\//.test(named(path))
  const done = changes.filter(({ path }) => !failed.has(path))
  const files = done.filter(
    ({ path, saved: then, present }) => !isHistory(path) && (then ?? present)?.kind !== 'folder',
  )
  return {
    ...itemOf(saved),
    restored: files.filter((each) => each.saved).map(({ path }) => named(path)),
    removed: files.filter((each) => !each.saved).map(({ path }) => named(path)),
    history_restored: done.some(({ path }) => isHistory(path)),
    newer: newer.map(named),
    failed: failures.map(({ path, why }) => ({ path: named(path), why })),
    undo_call: call,
  }
}

function section(title: string, lines: string[]): string[] {
  const more = lines.length > SHOWN_FILES ? [`and ${lines.length - SHOWN_FILES} more`] : []
  const shown = [...lines.slice(0, SHOWN_FILES), ...more].map((line) => `  ${line}`)
  return lines.length > 0 ? [title.replace('#', plural(lines.length, 'file')), ...shown] : []
}

function describe(result: ReturnType<typeof resultOf>, dryRun: boolean | undefined): string[] {
  const [put, removed] = dryRun ? ['Would put back', 'Would remove'] : ['Put back', 'Removed']
  return [
    `${result.root}, as it was on ${formatDateTime(result.at)} before: ${result.summary}`,
    ...section(`${put} #:`, result.restored),
    ...(result.history_restored ? [`${put} the repository’s history.`] : []),
    ...section(`${removed} #:`, result.removed),
    ...section('Left # made since:', result.newer),
    ...section(
      'Could not put back #:',
      result.failed.map(({ path, why }) => `${path}: ${why}`),
    ),
    result.undo_call ? `To take this back: beckon undo ${result.undo_call}` : 'Nothing was changed.',
  ]
}

export async function runUndo(call: string | undefined, flags: Flags): Promise<void> {
  if (flags.list && call) throw new CliError(`--list takes no call. To preview one, use --dry-run.`, EXIT.usage)
  if (flags.list) return list(flags.json)
  const items = (await undo(process.cwd(), call, flags.dryRun)).map(resultOf)
  if (flags.json) printJson({ items })
  else if (items.length === 0) console.log('Nothing to undo: no file of any snapshot is missing or changed.')
  else
    console.log(
      items
        .flatMap((item) => describe(item, flags.dryRun))
        .map(oneLine)
        .join('\n'),
    )
  if (items.some(({ failed }) => failed.length > 0)) process.exitCode = EXIT.failed
}
