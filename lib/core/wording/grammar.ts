export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

export const capitalize = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)

/** "a, b or c" */
export const either = (words: Iterable<string>): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(words)

/** "a, b and c" */
export const both = (words: Iterable<string>): string => new Intl.ListFormat('en-GB').format(words)
