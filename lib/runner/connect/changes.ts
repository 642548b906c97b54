import { hash } from 'node:crypto'
import { existsSync, rmdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { beckonHome } from '../../server/host/home.ts'
import type { RunnerName } from '../agents/names.ts'
import { SETUPS } from '../agents/setups.ts'
import { attempt, withAncestors } from '../facts/real-path.ts'
import { holds } from '../facts/repository.ts'
import type { Link } from '../projects.ts'
import { replaceFile, savePrivate } from '../replace-file.ts'
import { type Applied, applyEdit, type Edit, undoEdit } from './edits.ts'
import { withFile } from './files.ts'
import { type Leftover, leftoversIn } from './leftovers.ts'
import { ignoreEdits, wantedEdits } from './wanted.ts'

/** Null stands for no file. */
export interface Change {
  file: string
  before: string | null
  after: string | null
}

/** What Beckon has done to one file. */
interface Entry {
  /** The file without Beckon's edits, for as long as it still has the digest `written`. */
  original: string | null
  written: string
  applied: Applied[]
  /** The outermost folder that was made for it. */
  made?: string | undefined
}

export interface Plan {
  runner: RunnerName
  changes: Change[]
  record: Record<string, Entry>
  /** Folders that go when they are empty, from the first up to the second. */
  emptied: [string, string][]
}

const HOLDS_NOTHING = /^\s*(?:\{\s*(?:"version": 1\s*)?\}\s*)?$/

const recordFile = (runner: RunnerName): string => join(beckonHome(), `edits-${runner}.json`)
const digestOf = (text: string | null): string => (text === null ? '' : hash('sha256', text))

function originalOf(runner: RunnerName, before: string | null, entry?: Entry, leftover?: Leftover): string | null {
  const format = { runner, ...SETUPS[runner] }
  if (before === null) return null
  const undone =
    entry?.written === digestOf(before)
      ? entry.original
      : (entry?.applied ?? []).reduceRight((text, each) => undoEdit(text, each, format), before)
  const text = undone !== null && leftover ? leftover.without(undone) : undone
  const isOwn = entry?.original === null || leftover?.isOwn
  return isOwn && HOLDS_NOTHING.test(text ?? '') ? null : text
}

/** Only what differs is touched, since Codex knows a trusted hook by its place in the list. */
function edited(runner: RunnerName, start: string, edits: Edit[], earlier: Applied[]): [string, Applied[]] {
  const format = { runner, ...SETUPS[runner] }
  const isWanted = ({ edit }: Applied): boolean => edits.some((each) => isDeepStrictEqual(each, edit))
  let applied = earlier.filter(isWanted)
  let text = earlier.reduceRight((left, each) => (isWanted(each) ? left : undoEdit(left, each, format)), start)
  for (const edit of edits) {
    const { text: next, previous } = applyEdit(text, edit, format)
    if (next !== text) applied = [...applied.filter((each) => !isDeepStrictEqual(each.edit, edit)), { edit, previous }]
    text = next
  }
  return [text, applied]
}

type Astray = { root: string; file: string; entry: Entry }

/** What was done in connected folders that are gone, and may turn up under another name. */
function astrayIn(record: Plan['record'], links: Link[]): Astray[] {
  const gone = links.flatMap(({ root }) => (root !== null && !existsSync(root) ? root : []))
  return gone.flatMap((root) =>
    Object.entries(record).flatMap(([file, entry]) => (holds(root, file) ? { root, file, entry } : [])),
  )
}

/** The entry of a file that came here with its repository: it is as it was written, or still names the old folder. */
function movedEntry(astray: Astray[], path: string, text: string | null): Entry | undefined {
  const found = astray.find(
    ({ root, file, entry }) =>
      path.endsWith(file.slice(root.length)) &&
      (entry.written === digestOf(text) || text?.includes(JSON.stringify(root))),
  )
  return found && { ...found.entry, made: undefined }
}

/**
 * Every change that makes a runner's settings fit `links`, which are all of its connections. Nothing is written yet.
 * `cleared` are the places whose own settings are to hold no hook of Beckon's.
 */
export function planChanges(runner: RunnerName, links: Link[], cleared: Pick<Link, 'root' | 'created'>[] = []): Plan {
  const earlier: Plan['record'] = withFile(recordFile(runner), (text) => JSON.parse(text ?? '{}'))
  const leftovers = leftoversIn(runner, links, cleared)
  const astray = astrayIn(earlier, links)
  const record = Object.fromEntries(astray.map(({ file, entry }) => [file, entry]))
  const plan: Plan = { runner, changes: [], record, emptied: [] }
  const texts = new Map<string, string | null>()
  function planFile(file: string, edits: Edit[], before: string | null): void {
    const [entry, leftover] = [earlier[file] ?? movedEntry(astray, file, before), leftovers.get(file)]
    // Two runners can want the same file of Beckon's own, which is then neither's to put back.
    const original = edits.some((edit) => 'text' in edit) ? null : originalOf(runner, before, entry, leftover)
    const made = entry?.made ?? (leftover?.isOwn ? leftover.folder : undefined)
    let after = original
    if (edits.length > 0) {
      const start = leftover?.without(before ?? '', edits) ?? before ?? ''
      const hidesIt = !SETUPS[runner].byteOrderMark && file.endsWith('.json')
      const [text, applied] = edited(
        runner,
        hidesIt ? start.replace(/^\uFEFF/, '') : start,
        edits,
        entry?.applied ?? [],
      )
      const missing = withAncestors(dirname(file)).findLast((folder) => !existsSync(folder))
      plan.record[file] = { original, written: digestOf(text), applied, made: made ?? missing }
      after = text
    }
    if (after === null && made) plan.emptied.push([dirname(file), made])
    if (after !== before) plan.changes.push({ file, before, after })
    texts.set(file, after)
  }
  function planFiles(edits: Edit[], files = edits.map(({ file }) => file)): void {
    // As they will be read back from the record.
    const plain: Edit[] = JSON.parse(JSON.stringify(edits))
    const editsOf = (name: string): Edit[] => plain.filter(({ file }) => file === name)
    for (const file of files) if (!texts.has(file)) withFile(file, (text) => planFile(file, editsOf(file), text))
  }
  const wanted = wantedEdits(runner, links)
  const hooksFiles = [...new Set(links.flatMap(({ files }) => files?.hooks ?? []))]
  planFiles(wanted, hooksFiles)
  planFiles([
    ...wanted,
    ...hooksFiles.flatMap((file) => SETUPS[runner].trust?.(file, texts.get(file) ?? '', links) ?? []),
  ])
  const created = Object.keys(plan.record).filter((file) => plan.record[file]?.original === null)
  planFiles(ignoreEdits(links, created))
  planFiles([], [...Object.keys(earlier), ...leftovers.keys()])
  return plan
}

export function applyChanges({ runner, changes, record, emptied }: Plan): void {
  const isInUse = Object.keys(record).length > 0
  // First, so that whatever is written can be taken back.
  if (isInUse) savePrivate(recordFile(runner), record)
  for (const { file, after } of changes) {
    if (after !== null) replaceFile(file, after)
    else rmSync(file)
  }
  for (const [inner, outer] of emptied)
    for (const folder of withAncestors(inner)) if (holds(outer, folder)) attempt(() => rmdirSync(folder))
  if (!isInUse) rmSync(recordFile(runner), { force: true })
}
