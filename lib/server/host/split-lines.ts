/** Stands for a line past the limit, after which nothing more is read unless `goesOn`. It is no JSON, so its reader refuses it. */
export const TOO_LONG = 'too long'

/** The lines that each chunk ends. Split at line feeds alone: `readline` also splits at characters that JSON may hold. */
export async function* splitLines(
  chunks: AsyncIterable<string>,
  maxLength: number,
  goesOn = false,
): AsyncGenerator<string[]> {
  let rest = ''
  let isSkipping = false
  for await (const chunk of chunks) {
    const lines = chunk.split('\n')
    if (isSkipping && lines.length === 1) continue
    lines[0] = isSkipping ? TOO_LONG : rest + lines[0]
    rest = lines.pop() ?? ''
    yield lines
    isSkipping = rest.length > maxLength
    if (isSkipping && !goesOn) break
  }
  yield [isSkipping ? TOO_LONG : rest]
}
