import { once } from 'node:events'
import { existsSync } from 'node:fs'
import type { Step } from '../../runner/replay/judge.ts'
import { HISTORIES, type Unreadable } from '../../runner/replay/read.ts'
import { noTotals, replay } from '../../runner/replay/replay.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { jsonLine, oneLine } from '../output.ts'
import { formatCount, startProgress } from '../progress.ts'
import { per100, stepLine, Tally, totalLines } from './summary.ts'

type Flags = { all?: boolean; json?: boolean }

/** Without `--all`, the rest are only counted. */
const NAMED_PROBLEMS = 100

/** It waits for a slow reader, so that the output does not pile up in memory. */
async function write(text: string, stream: NodeJS.WriteStream = process.stdout): Promise<void> {
  if (!stream.write(text)) await once(stream, 'drain')
}

const asLines = (lines: string[]): string => lines.map((line) => `${oneLine(line)}\n`).join('')

function fullLine(step: Step): string {
  const verdict = step.asked ? `Asked: ${step.asked}` : 'Covered by an earlier consent.'
  return `${stepLine(step)}  [${verdict}${step.ran ? '' : ' It was refused at the time.'}]`
}

function pathsOf(named: string[]): string[] {
  const missing = named.find((path) => !existsSync(path))
  if (missing !== undefined) throw new CliError(`There is no file ${missing}. Check the path.`)
  return named.length > 0 ? named : HISTORIES.flatMap(({ folders }) => folders()).filter(existsSync)
}

export async function runReplay(named: string[], { all, json }: Flags): Promise<void> {
  const paths = pathsOf(named)
  const [totals, progress] = [noTotals(), startProgress()]
  const [asked, consequential] = [new Tally(), new Tally()]
  const problems: Unreadable[] = []
  const show = (share: number): void =>
    progress.show(() => `Replaying: ${Math.floor(100 * share)}%, ${formatCount(totals.calls)} calls`)
  let separator = ''
  if (json) await write('{"steps":[')
  for await (const found of replay(paths, totals, show)) {
    if ('why' in found) {
      const isNamed = totals.unreadable <= NAMED_PROBLEMS
      if (isNamed) problems.push(found)
      if (!all && (json || !isNamed)) continue
      progress.clear()
      await write(
        asLines([`beckon: Cannot read ${found.file}${found.line ? `:${found.line}` : ''}: ${found.why}.`]),
        process.stderr,
      )
    } else if (json) {
      await write(separator + jsonLine(found))
      separator = ','
    } else {
      if (found.asked) asked.add(found, found.scopes)
      if (found.ran && found.consequential.length > 0) consequential.add(found, found.consequential)
      if (!all) continue
      progress.clear()
      await write(asLines([fullLine(found)]))
    }
  }
  progress.clear()
  if (json) await write(`],${jsonLine({ ...totals, per_100: per100(totals), problems }).slice(1)}\n`)
  else if (totals.files === 0) {
    const folders = named.length > 0 ? named : HISTORIES.flatMap((history) => history.folders())
    await write(asLines([`There is no transcript in ${folders.join(', ')}. To read one elsewhere: beckon replay FILE`]))
  } else {
    const lists = [
      ...asked.lines('Beckon would have asked about'),
      ...consequential.lines('Consequential steps that your agents took'),
    ]
    await write(
      asLines([
        ...(all ? [''] : lists),
        ...totalLines(totals),
        ...(all || lists.length === 0 ? [] : ['To list every step, add --all.']),
      ]),
    )
  }
  if (totals.calls === 0 && totals.unreadable > 0) process.exitCode = EXIT.failed
}
