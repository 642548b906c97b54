import { createHash } from 'node:crypto'
import { messageOf } from '../../contract/errors.ts'
import { isJsonObject } from '../../contract/json.ts'
import { TOO_LONG } from '../../server/host/split-lines.ts'
import { claudeCodeHistory } from '../agents/claude-code/history.ts'
import { codexHistory } from '../agents/codex/history.ts'
import type { RunnerName } from '../agents/names.ts'
import { attempt } from '../facts/real-path.ts'
import { linesOf } from './files.ts'
import type { History, Recorded, RecordedCall } from './types.ts'

export const HISTORIES = [claudeCodeHistory, codexHistory]

/** A null line stands for the whole file. */
export type Unreadable = { file: string; line: number | null; why: string }

/** `ran` is false where the person or the runner refused it. */
export type Taken = RecordedCall & { runner: RunnerName; file: string; line: number; ran: boolean }

/** A call waits for word of its end, behind at most this many others. */
const MAX_WAITING = 50
const SLOTS = 1 << 18
/** Runners' own ids are longer, and unique. */
const SHORTEST_ID = 20

/** A resumed or forked session starts with a copy of its history. This knows recent calls again, in a fixed space. */
export class Copies {
  private readonly digests = new Float64Array(SLOTS)

  isCopy({ id, name, input }: RecordedCall): boolean {
    if (id.length < SHORTEST_ID) return false
    const digest = createHash('sha1')
      .update(`${id} ${name} ${JSON.stringify(input)}`)
      .digest()
      .readUIntBE(0, 6)
    const isKnown = this.digests[digest % SLOTS] === digest
    this.digests[digest % SLOTS] = digest
    return isKnown
  }
}

/** The calls of one transcript in order, and each line that cannot be read. */
export async function* readTranscript(
  file: string,
  onBytes: (bytes: number) => void,
): AsyncGenerator<Taken | Unreadable> {
  let reader: { runner: RunnerName; read: ReturnType<History['open']> } | undefined
  let [number, foreign] = [0, 0]
  const waiting: { taken: Taken; hasEnded: boolean }[] = []

  function note(recorded: Recorded, runner: RunnerName): void {
    if ('call' in recorded)
      waiting.push({ taken: { runner, file, line: number, ran: true, ...recorded.call }, hasEnded: false })
    else
      for (const each of waiting.filter(({ taken, hasEnded }) => !hasEnded && taken.id === recorded.ended)) {
        each.hasEnded = true
        each.taken.ran = !recorded.wasRefused
      }
  }

  function read(text: string): void {
    if (text === TOO_LONG) throw new Error('it is too long')
    const line = attempt(() => JSON.parse(text))
    if (!isJsonObject(line)) throw new Error('it is not a JSON object')
    const history = reader ? undefined : HISTORIES.find(({ owns }) => owns(line))
    if (history) reader = { runner: history.runner, read: history.open(file) }
    if (!reader && line.type !== 'summary' && line.type !== 'file-history-snapshot') foreign++
    if (reader) for (const recorded of reader.read(line)) note(recorded, reader.runner)
  }

  try {
    for await (const lines of linesOf(file, onBytes))
      for (const text of lines.map((each) => each.trim())) {
        number++
        try {
          if (text) read(text)
        } catch (error) {
          yield { file, line: number, why: messageOf(error) }
        }
        while (waiting[0]?.hasEnded || waiting.length > MAX_WAITING)
          yield* waiting.splice(0, 1).map(({ taken }) => taken)
      }
    if (!reader && foreign > 0) throw new Error('it is no transcript of Claude Code or Codex')
  } catch (error) {
    yield { file, line: null, why: (error as NodeJS.ErrnoException).code ?? messageOf(error) }
  }
  yield* waiting.map(({ taken }) => taken)
}
