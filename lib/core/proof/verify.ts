import type { JsonObject } from '../../contract/common.ts'
import type { KeySet } from './signature.ts'
import { parseObject, TrailChecker } from './trail-checker.ts'
import { type ConsentVerification, type Pin, verifyProof, verifyReceipt } from './verify-consent.ts'

export type Verification =
  | {
      ok: true
      kind: 'export'
      events: number
      erased_events: number
      checkpoints: number
      hash: string
      issuer: string
      exported_at: string
    }
  | { ok: false; kind: 'export'; line: number; problem: string; proven_events: number }
  | ConsentVerification

/** More than a proof with a request of the largest size and all its calls takes, even indented. */
const MAX_RECEIPT_LENGTH = 64 * 1024 * 1024
const BARE_JWS = /^"?([\w-]+\.[\w-]+\.[\w-]*)"?$/

function asObject(text: string): JsonObject | null {
  const jws = BARE_JWS.exec(text)?.[1]
  return jws ? { jws } : parseObject(text)
}

/** Verifies the lines of a file, which is an audit export, a proof or one receipt (its JSON, or the bare JWS). */
export async function verifyLines(
  lines: AsyncIterable<string> | Iterable<string>,
  keys: KeySet,
  pins: readonly Pin[] = [],
): Promise<Verification> {
  const checker = new TrailChecker(keys)
  /** The file so far, while it could still be a receipt. */
  let text: string | null = ''
  for await (const line of lines) {
    if (!checker.done) await checker.add(line)
    text = text === null || checker.proven.seq > 0 || text.length > MAX_RECEIPT_LENGTH ? null : `${text}${line}\n`
    if (checker.done && text === null) break
  }
  const whole = text?.trim() ?? ''
  const object = asObject(whole)
  if (object?.kind === 'proof' || (object && 'receipt' in object && 'made_at' in object))
    return verifyProof(object, whole, keys, pins)
  if (object && 'jws' in object && !('kind' in object)) return verifyReceipt(object, keys, pins)

  const fault = checker.finish('whole')
  const { proven, checkpoints, end } = checker
  if (fault) return { ok: false, kind: 'export', line: fault.line, problem: fault.problem, proven_events: proven.seq }
  const { iss, at, erased } = end as NonNullable<typeof end>
  return {
    ok: true,
    kind: 'export',
    events: proven.seq,
    erased_events: erased?.events ?? 0,
    checkpoints,
    hash: proven.hash,
    issuer: iss,
    exported_at: at,
  }
}
