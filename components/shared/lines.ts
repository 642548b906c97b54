/** The entries of a list that is typed one a line, without blank lines or the space around each. */
export const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || [])
