/** Stands for a line past the limit, after which nothing more is read. It is no JSON, so its reader refuses it. */
const TOO_LONG = 'too long'

/** The lines that each chunk ends. Split at line feeds alone: `readline` also splits at characters that JSON may hold. */
export async function* splitLines(chunks: AsyncIterable<string>, maxLength: number): AsyncGenerator<string[]> {
  let rest = ''
  for await (const chunk of chunks) {
    const lines = chunk.split('\n')
    lines[0] = rest + lines[0]
    rest = lines.pop() ?? ''
    yield lines
    if (rest.length > maxLength) return yield [TOO_LONG]
  }
  yield [rest]
}
