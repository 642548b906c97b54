import type { JsonObject } from '../../contract/common.ts'
import { isJsonObject, parseJson, stringifyJson } from '../../contract/json.ts'
import {
  type CheckpointClaims,
  type EndClaims,
  eventLine,
  GENESIS,
  type Link,
  MAX_SPAN,
  markOf,
  nextLink,
  signedLine,
} from './chain.ts'
import { canonicalJson, sha256 } from './digest.ts'
import { addErasure, type Erasures, sealedBodyOf } from './event-text.ts'
import { type KeySet, open } from './signature.ts'

export interface Fault {
  line: number
  /** The event at or after which it stands. */
  seq: number
  problem: string
}

type Seen = Link & { line: number }

const EDITED = 'this line was edited'
const NO_CHECKPOINT = 'a checkpoint belongs here, and was removed or moved'

export function parseObject(text: string): JsonObject | null {
  try {
    const value: unknown = parseJson(text)
    return isJsonObject(value) ? value : null
  } catch {
    return null
  }
}

/** Null for what has no canonical form, such as `1e999` or nesting without end. */
export function canonicalOrNull(value: unknown): string | null {
  try {
    return canonicalJson(value)
  } catch {
    return null
  }
}

/** The canonical JSON that an exported event's hash must be of. */
function hashedBody(fields: JsonObject): string | null {
  if (!('salt' in fields)) return canonicalOrNull(fields)
  try {
    const sealed = sealedBodyOf(fields)
    return sealed && canonicalJson(sealed)
  } catch {
    return null
  }
}

/**
 * Checks the lines of a trail one by one, keeping only those since the last checkpoint.
 *
 * A line that breaks the chain need not be the first that was changed: the one before it may have been given a
 * hash to match. So after a fault it reads on to the next checkpoint, whose signed marks settle that.
 */
export class TrailChecker {
  /** The last link that a signature has proven. */
  proven: Link
  checkpoints = 0
  end: EndClaims | null = null
  #erased: Erasures | undefined
  #fault: Fault | null = null
  #linesToReadOn = 0
  #unproven: Seen[] = []
  #line = 0
  #lastLine = 0
  readonly #keys: KeySet

  /** `start` is for a part of a trail that begins after a checkpoint. */
  constructor(keys: KeySet, start: Link = GENESIS) {
    this.#keys = keys
    this.proven = start
  }

  /** True once more lines could not change the verdict. */
  get done(): boolean {
    return this.#fault !== null && this.#linesToReadOn <= 0
  }

  async add(line: string): Promise<void> {
    this.#line += 1
    const text = line.trim()
    if (text === '') return
    const entry = parseObject(text)
    if (this.#fault) await this.#readOn(entry)
    else if (this.end) this.#fail('it was added or moved after the end line')
    else if (entry?.kind === 'event') this.#addEvent(entry, text)
    else if (entry?.kind === 'checkpoint') await this.#addCheckpoint(String(entry.jws), text)
    else if (entry?.kind === 'end') await this.#addEnd(String(entry.jws), text)
    else this.#fail(`${entry ? 'it is no event, checkpoint or end line' : 'it is not JSON'}: ${EDITED} or cut off`)
    this.#lastLine = this.#line
  }

  /** The first fault, once all lines are in. A whole export must close with its end line; a part, with a checkpoint. */
  finish(extent: 'whole' | 'part'): Fault | null {
    if (this.#fault) return this.#fault
    const [line, seq] = [this.#lastLine + 1, this.#head.seq]
    if (extent === 'part') return this.#unproven.length > 0 ? { line, seq, problem: NO_CHECKPOINT } : null
    return this.end ? null : { line, seq, problem: 'the file was cut off here: its signed end line is missing' }
  }

  get #head(): Link {
    return this.#unproven.at(-1) ?? this.proven
  }

  #fail(problem: string, line: number = this.#line, seq: number = this.#head.seq + 1): void {
    this.#fault = { line, seq, problem }
    this.#linesToReadOn = this.#unproven.length > 0 ? 2 * MAX_SPAN : 0
  }

  #failMissing(): void {
    this.#fail(`event ${this.#head.seq + 1} belongs here, and was removed, reordered or edited`, this.#lastLine + 1)
  }

  #addEvent(entry: JsonObject, text: string): void {
    const { kind, seq, hash, ...fields } = entry
    const body = hashedBody(fields)
    const link = nextLink(this.#head, sha256(body ?? ''))
    if (seq !== link.seq) this.#failMissing()
    else if (body === null || hash !== link.hash) this.#fail(`${EDITED}: event ${seq} does not match its hash`)
    // Parsing hides a repeated key or a number with more digits, which another reader might believe.
    else if (text !== eventLine(link, body) && text !== stringifyJson(entry))
      this.#fail(`${EDITED}: event ${seq} is not written as Beckon wrote it`)
    else if (this.#unproven.length === MAX_SPAN) this.#fail(NO_CHECKPOINT)
    else this.#unproven.push({ ...link, line: this.#line })
    if ('text' in fields && !('salt' in fields)) this.#erased = addErasure(this.#erased, link.seq)
  }

  async #addCheckpoint(jws: string, text: string): Promise<void> {
    const { claims, problem } = await open<CheckpointClaims>('checkpoint', jws, this.#keys)
    const { seq, hash } = this.#head
    if (!claims) return this.#fail(`this checkpoint is not valid: ${problem}`, this.#line, seq)
    if (claims.seq <= this.proven.seq) return this.#fail('this checkpoint was repeated or reordered', this.#line, seq)
    this.#fault = this.#compare(claims)
    if (this.#fault) return
    if (claims.seq > seq) return this.#failMissing()
    if (claims.hash !== hash) return this.#failUnproven()
    if (text !== signedLine('checkpoint', claims, jws)) return this.#fail(EDITED, this.#line, seq)
    this.proven = { seq, hash }
    this.#unproven = []
    this.checkpoints += 1
  }

  async #addEnd(jws: string, text: string): Promise<void> {
    const { claims, problem } = await open<EndClaims>('end', jws, this.#keys)
    if (!claims) this.#fail(`the end line is not valid: ${problem}`)
    else if (claims.seq > this.#head.seq) this.#failMissing()
    else if (claims.hash !== this.#head.hash) this.#failUnproven()
    else if (this.#unproven.length > 0) this.#fail(NO_CHECKPOINT, this.#lastLine + 1)
    else if (text !== signedLine('end', claims, jws)) this.#fail(EDITED)
    else if (claims.erased?.hash !== this.#erased?.hash)
      this.#fail('an event above lost or regained its text after the export: this line signs which ones were erased')
    else this.end = claims
  }

  #failUnproven(): void {
    const [first] = this.#unproven
    this.#fail('from here on, the file is not what Beckon signed', first?.line, first?.seq)
  }

  async #readOn(entry: JsonObject | null): Promise<void> {
    this.#linesToReadOn -= 1
    if (entry?.kind !== 'checkpoint') return
    const { claims } = await open<CheckpointClaims>('checkpoint', String(entry.jws), this.#keys)
    if (!claims || claims.seq <= this.proven.seq) return
    const earlier = this.#compare(claims)
    if (earlier && this.#fault && earlier.line < this.#fault.line) this.#fault = earlier
    this.#linesToReadOn = 0
  }

  /** Where the events since the last checkpoint first differ from what this one signs. */
  #compare({ seq: last, marks }: CheckpointClaims): Fault | null {
    const first = last - marks.length + 1
    const skipped = this.#unproven.findLast(({ seq }) => seq < first)
    if (skipped) {
      const problem = skipped.seq === first - 1 ? NO_CHECKPOINT : 'lines that belong here were removed or reordered'
      return { line: skipped.line + 1, seq: skipped.seq, problem }
    }
    const wrong = this.#unproven.find((seen) => marks[seen.seq - first] !== markOf(seen))
    if (!wrong) return null
    const problem =
      wrong.seq > last
        ? NO_CHECKPOINT
        : `${EDITED}, removed or reordered: event ${wrong.seq} is not the one that Beckon signed`
    return { line: wrong.line, seq: wrong.seq, problem }
  }
}
