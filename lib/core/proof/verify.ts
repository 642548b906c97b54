import type { JsonObject } from '../../contract/common.ts'
import type { ReceiptClaims } from '../../contract/receipts.ts'
import { canonicalJson, sha256 } from './digest.ts'
import { type KeySet, open } from './signature.ts'
import { canonicalOrNull, parseObject, TrailChecker } from './trail-checker.ts'

export type Verification =
  | { ok: true; kind: 'export'; events: number; checkpoints: number; hash: string; issuer: string; exported_at: string }
  | { ok: false; kind: 'export'; line: number; problem: string; proven_events: number }
  | { ok: true; kind: 'receipt'; claims: ReceiptClaims; shown_checked: boolean }
  | { ok: false; kind: 'receipt'; problem: string }

/** More than a receipt with a request of the largest size takes, even indented. */
const MAX_RECEIPT_LENGTH = 16 * 1024 * 1024
const BARE_JWS = /^"?([\w-]+\.[\w-]+\.[\w-]*)"?$/

/** Verifies a receipt: its signature, and that whatever the file repeats beside it is what was signed. */
async function verifyReceipt(receipt: JsonObject, keys: KeySet): Promise<Verification> {
  const refuse = (problem: string): Verification => ({ ok: false, kind: 'receipt', problem })
  const { claims, problem } = await open<ReceiptClaims>('receipt', String(receipt.jws), keys)
  if (!claims) return refuse(problem)
  const signed: JsonObject = { ...claims, agent_id: claims.agent.id }
  const changed = Object.keys(signed).find(
    (field) => field in receipt && canonicalOrNull(receipt[field]) !== canonicalJson(signed[field]),
  )
  if (changed) return refuse(`its field "${changed}" differs from what was signed, so it was edited`)
  if ('shown' in receipt && sha256(canonicalOrNull(receipt.shown) ?? '') !== claims.shown_digest)
    return refuse('its field "shown" does not match the signed digest, so it was edited')
  return { ok: true, kind: 'receipt', claims, shown_checked: 'shown' in receipt }
}

function asReceipt(text: string): JsonObject | null {
  const jws = BARE_JWS.exec(text)?.[1]
  const object = jws ? { jws } : parseObject(text)
  return object && 'jws' in object && !('kind' in object) ? object : null
}

/** Verifies the lines of a file, which is an audit export or one receipt (its JSON, or the bare JWS). */
export async function verifyLines(
  lines: AsyncIterable<string> | Iterable<string>,
  keys: KeySet,
): Promise<Verification> {
  const checker = new TrailChecker(keys)
  /** The file so far, while it could still be a receipt. */
  let text: string | null = ''
  for await (const line of lines) {
    if (!checker.done) await checker.add(line)
    text = text === null || checker.proven.seq > 0 || text.length > MAX_RECEIPT_LENGTH ? null : `${text}${line}\n`
    if (checker.done && text === null) break
  }
  const receipt = text && asReceipt(text.trim())
  if (receipt) return verifyReceipt(receipt, keys)

  const fault = checker.finish('whole')
  const { proven, checkpoints, end } = checker
  if (fault) return { ok: false, kind: 'export', line: fault.line, problem: fault.problem, proven_events: proven.seq }
  const { iss, at } = end as NonNullable<typeof end>
  return { ok: true, kind: 'export', events: proven.seq, checkpoints, hash: proven.hash, issuer: iss, exported_at: at }
}
