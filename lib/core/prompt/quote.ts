import { stringifyJson } from '../../contract/json.ts'
import { revealHidden } from '../wording/reveal.ts'

/**
 * Stored data as JSON on one line. It can neither start a line of its own nor close a tag, so it cannot pose
 * as a heading, a grant, or the end of the block that a runner wraps the prompt in.
 */
export function quote(value: unknown): string {
  return revealHidden(stringifyJson(value)).replaceAll('<', '\\u003c')
}
