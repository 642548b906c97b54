import { basename } from 'node:path'
import { parseScope } from '../../core/scopes/scopes.ts'
import { plural } from '../../core/wording/grammar.ts'
import type { Step } from '../../runner/replay/judge.ts'
import type { Totals } from '../../runner/replay/replay.ts'
import { formatCount } from '../progress.ts'

const EXAMPLES = 5

/** The gravest first: a step is filed under the first that it needs. */
const KINDS = new Map([
  ['payment.send', 'Payments'],
  ['release.publish', 'Releases'],
  ['infra.change', 'Changes to infrastructure or another machine'],
  ['database.write', 'Changes to a database'],
  ['git.destructive', 'Forced pushes, and discarded git history'],
  ['git.push', 'Pushes and merges'],
  ['forge.write', 'Posts in your name'],
  ['network.send', 'Data sent to a host'],
  ['secret.read', 'Secrets read'],
  ['filesystem.delete', 'Deletes that cannot be undone'],
  ['filesystem.write', 'Writes outside the project, or to guarded files'],
  ['sandbox.leave', 'Leaving the sandbox'],
  ['shell.opaque', 'Commands whose effects cannot be worked out'],
  ['network.external', 'Hosts contacted'],
  ['tool.call', 'Other tools'],
])

function kindOf(scopes: string[]): string {
  const names = scopes.map((scope) => parseScope(scope).name)
  return [...KINDS].find(([name]) => names.includes(name))?.[1] ?? 'Other steps'
}

export const stepLine = ({ at, root, summary }: Step): string =>
  `${at?.slice(0, 10) ?? '-'}  ${basename(root)}  ${summary}`

/** Steps by kind: how many, and the latest few. */
export class Tally {
  private readonly kinds = new Map<string, { count: number; latest: Step[] }>()

  add(step: Step, scopes: string[]): void {
    const kind = kindOf(scopes)
    const { count, latest } = this.kinds.get(kind) ?? { count: 0, latest: [] }
    const sorted = [step, ...latest].sort((a, b) => (b.at ?? '').localeCompare(a.at ?? ''))
    this.kinds.set(kind, { count: count + 1, latest: sorted.slice(0, EXAMPLES) })
  }

  lines(title: string): string[] {
    const kinds = [...this.kinds].sort(([, a], [, b]) => b.count - a.count)
    const lines = kinds.flatMap(([kind, { count, latest }]) => [
      `  ${kind}: ${formatCount(count)}${count > latest.length ? `, the latest ${latest.length} here` : ''}`,
      ...latest.map((step) => `    ${stepLine(step)}`),
    ])
    return lines.length > 0 ? [title, ...lines, ''] : []
  }
}

export const per100 = ({ calls, interruptions }: Totals): number =>
  Number(((100 * interruptions) / (calls || 1)).toFixed(2))

export function totalLines(totals: Totals): string[] {
  const { calls, sessions, interruptions, consequential, unreadable } = totals
  const counted = (count: number, noun: string): string => plural(count, noun).replace(/^\d+/, formatCount(count))
  return [
    `${counted(calls, 'call')} in ${counted(sessions, 'session')}. Beckon would have asked ${counted(interruptions, 'time')}: ${per100(totals)} in 100 calls.`,
    `Your agents took ${counted(consequential, 'consequential step')}.`,
    ...(unreadable > 0 ? [`Lines or files that could not be read: ${formatCount(unreadable)}.`] : []),
    '',
    'This takes it that programs ran in a sandbox, and that you accepted each grant offered for a session.',
    'It cannot see what was on the disk, nor what a sandbox would have stopped. Nothing was run or sent.',
  ]
}
