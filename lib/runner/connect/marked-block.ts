/** `text`, a file with `#` comments, with Beckon's block at its end holding `lines`, or without it when there are none. */
export function withBlock(text: string, name: string, lines: string[]): string {
  const eol = text.includes('\r\n') ? '\r\n' : '\n'
  const [begin, end] = [`# Added by "beckon connect ${name}".`, `# End of "beckon connect ${name}".`]
  const block = lines.length > 0 ? [begin, ...lines, end, ''].join(eol) : ''
  const [from, to] = [text.indexOf(begin), text.indexOf(end)]
  if (from !== -1 && to > from) return text.slice(0, from) + block + text.slice(to + end.length).replace(/^\r?\n/, '')
  return block && /[^\n\uFEFF]$/.test(text) ? text + eol + block : text + block
}
