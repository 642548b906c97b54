import { messageOf } from '../../contract/errors.ts'
import { transcriptsAt } from './files.ts'
import { Judge, type Step } from './judge.ts'
import { Copies, readTranscript, type Unreadable } from './read.ts'

export interface Totals {
  files: number
  sessions: number
  calls: number
  interruptions: number
  /** Of the calls that ran. */
  consequential: number
  /** Calls that a resumed or forked session repeats, which are counted once. */
  copies: number
  /** Lines, and whole files. */
  unreadable: number
}

export const noTotals = (): Totals => ({
  files: 0,
  sessions: 0,
  calls: 0,
  interruptions: 0,
  consequential: 0,
  copies: 0,
  unreadable: 0,
})

/** Puts the transcripts at `paths` through the gate's rules, and adds to `totals` as it goes. It keeps no step. */
export async function* replay(
  paths: string[],
  totals: Totals,
  onProgress: (share: number) => void,
): AsyncGenerator<Step | Unreadable> {
  const [judge, copies] = [new Judge(), new Copies()]
  let [all, done] = [0, 0]
  for (const path of paths) for (const { size } of transcriptsAt(path)) all += size
  for (const path of paths)
    for (const { file, size } of transcriptsAt(path)) {
      totals.files++
      for await (const found of readTranscript(file, (bytes) => onProgress(Math.min(1, (done + bytes) / all || 0)))) {
        if (!('why' in found) && copies.isCopy(found)) {
          totals.copies++
          continue
        }
        let result: Step | Unreadable | null
        try {
          result = 'why' in found ? found : judge.judge(found)
        } catch (error) {
          result = { file, line: found.line, why: messageOf(error) }
        }
        if (result && 'why' in result) totals.unreadable++
        else {
          totals.calls++
          totals.sessions = judge.sessionCount
          if (result?.asked) totals.interruptions++
          if (result?.ran && result.consequential.length > 0) totals.consequential++
        }
        if (result) yield result
      }
      done += size
    }
}
