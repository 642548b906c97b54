// An expanded word is a plain string in which Unicode noncharacters mark what the text alone does not tell.
// Programs can then cut and join words (`--out=$DIR/x`) without losing track of the doubt.

/** Stands for text that is known only when the command runs. */
export const UNKNOWN = '\uFDD0'
/** Goes before a `*`, `?` or `[` that the shell will expand. */
export const GLOB = '\uFDD1'
/** Stands for a `~` that the shell will expand. */
export const HOME = '\uFDD2'

export function isUnknown(word: string): boolean {
  return word.includes(UNKNOWN)
}

export function isLiteral(word: string): boolean {
  return !word.includes(UNKNOWN) && !word.includes(GLOB)
}

/** Text from outside may not forge marks. */
export function withoutMarks(text: string): string {
  return text.replace(/[\uFDD0-\uFDEF]/g, UNKNOWN)
}

/** A word as people would write it, with `*` for what is unknown. */
export function plain(word: string): string {
  return word.replaceAll(GLOB, '').replaceAll(HOME, '~').replaceAll(UNKNOWN, '*')
}
