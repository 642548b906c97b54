const RESERVED = /^(?:case|coproc|do|done|elif|else|esac|fi|for|function|if|in|select|then|time|until|while)$/

export const isPlainWord = (word: string): boolean => /^[\w@+=:,./-]+$/.test(word)

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`

/** The line that a POSIX shell reads as exactly this program and these arguments, with nothing expanded. */
export function shellLine(words: readonly string[]): string {
  // In the first place, `A=b` would be an assignment and `if` a keyword.
  const isPlain = (word: string, index: number): boolean =>
    isPlainWord(word) && (index > 0 || !(word.includes('=') || RESERVED.test(word)))
  return words.map((word, index) => (isPlain(word, index) ? word : quoted(word))).join(' ')
}
