import type { JsonObject } from '../../contract/common.ts'
import { isJsonObject, stringifyJson } from '../../contract/json.ts'
import { clip, storable } from '../../core/wording/clip.ts'
import type { MappedCall } from './types.ts'

/** Of the gate's 1 MiB, what is left for arguments beside the rest of a call. */
const MAX_BYTES = 960 * 1024
/** In all. JSON takes up to six bytes for each. */
const SHOWN_CHARACTERS = 100_000
const UNSTORABLE = /[\0\p{Surrogate}]/u

function textsOf({ tool, args: { content, changes } }: MappedCall): unknown[] {
  if (tool === 'write_file') return [content]
  return tool === 'edit_files' && Array.isArray(changes) ? changes.map((change) => change?.diff) : []
}

/** A write that the gate could not take whole, as its start, a word on what is missing, and the digest of all of it. */
export function excerpted(mapped: MappedCall): MappedCall {
  const { tool, args } = mapped
  const texts = textsOf(mapped).filter((text) => typeof text === 'string')
  if (texts.length === 0) return mapped
  const isBinary = texts.some((text) => UNSTORABLE.test(text))
  const isLarge = Buffer.byteLength(stringifyJson(args)) > MAX_BYTES
  if (!isBinary && !isLarge) return mapped

  const share = Math.floor(SHOWN_CHARACTERS / texts.length)
  let hidden = 0
  function show(text: unknown): unknown {
    if (typeof text !== 'string') return text
    const start = storable(text.length > share ? clip(text, share) : text, share)
    const rest = text.length - start.length
    hidden += rest
    return rest > 0 ? `${start}\n[${rest} more characters are not shown]` : start
  }
  const isFile = tool === 'write_file'
  const showChange = (change: unknown): unknown =>
    isJsonObject(change) ? { ...change, diff: show(change.diff) } : change
  const shown = isFile ? { content: show(args.content) } : { changes: [args.changes].flat().map(showChange) }
  const not_shown = [
    hidden > 0 && `${hidden} characters are left out here, and will be written too.`,
    isBinary && 'It holds characters that are not text, such as NUL. Each is shown as \uFFFD and written as it is.',
    `sha256 is that of ${isFile ? 'the whole content' : 'all the changes, as JSON'}. The text cannot be edited.`,
  ]
  // Loaded only here, since node:crypto would slow every call.
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256')
  const sha256 = hash.update(isFile ? String(args.content) : stringifyJson(args.changes)).digest('hex')
  const marks = { not_shown: not_shown.filter(Boolean).join(' '), sha256 }

  /** Only a file's other arguments, such as its path, can change: what is written is always the whole content. */
  function restore({ not_shown: _, sha256: digest, ...edited }: JsonObject): JsonObject | null {
    const isSame = isFile && digest === sha256 && edited.content === shown.content
    return isSame ? mapped.restore({ ...edited, content: args.content }) : null
  }
  return { ...mapped, args: { ...args, ...shown, ...marks }, isExcerpt: true, restore }
}
