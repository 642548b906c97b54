import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml'

export interface Remark {
  line: number
  message: string
}

export interface Yaml {
  /** Every scalar is text as written, so that an option `3.10` or `no` stays what its author typed. */
  value: unknown
  errors: Remark[]
  /** The keys with nothing after their colon. `value` leaves them out. */
  blanks: { key: string; line: number }[]
  /** The line of what `path` names, or of its nearest parent that exists. */
  lineOf(path: readonly PropertyKey[]): number
}

/** Later errors mostly follow from the first. */
const MOST_ERRORS = 3

const isNull = (node: unknown): boolean =>
  node === null || (isScalar(node) && node.type === 'PLAIN' && /^(?:~|null|)$/i.test(String(node.value ?? '')))

function offsetOf(root: unknown, path: readonly PropertyKey[]): number {
  const start = (node: unknown): number | undefined => (isNode(node) ? node.range?.[0] : undefined)
  let node = root
  let offset = start(root) ?? 0
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined
    node = isSeq(node) ? node.items[Number(step)] : pair?.value
    offset = start(pair?.key ?? node) ?? offset
  }
  return offset
}

export function readYaml(text: string): Yaml {
  const lineCounter = new LineCounter()
  const document = parseDocument(text, {
    schema: 'failsafe',
    merge: true,
    prettyErrors: false,
    logLevel: 'error',
    lineCounter,
  })
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line)
  const lineOf: Yaml['lineOf'] = (path) => lineAt(offsetOf(document.contents, path))
  const failure = (errors: Remark[]): Yaml => ({ value: undefined, errors, blanks: [], lineOf })
  const notYaml = (line: number, why: string): Remark => ({ line, message: `This is not valid YAML: ${why}.` })
  if (document.errors.length > 0)
    return failure(
      document.errors
        .slice(0, MOST_ERRORS)
        .map(({ pos, code, message }) =>
          notYaml(lineAt(pos[0]), code === 'MULTIPLE_DOCS' ? 'a second document starts here. Keep to one' : message),
        ),
    )
  const strays: Remark[] = []
  const anchors = new Set<string | undefined>()
  visit(document, {
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias: (_, alias) => {
      if (!anchors.has(alias.source))
        strays.push(
          notYaml(
            lineAt(alias.range?.[0] ?? 0),
            `*${alias.source} is no alias. Put a text that starts with * in quotes`,
          ),
        )
    },
  })
  if (strays.length > 0) return failure(strays.slice(0, MOST_ERRORS))
  try {
    const blanks: Yaml['blanks'] = []
    visit(document, {
      Pair: (_, { key, value }) => {
        if (isScalar(key) && isNull(value) && !(isScalar(value) && value.value))
          blanks.push({ key: String(key.value), line: lineAt(key.range?.[0] ?? 0) })
        return isNull(value) ? visit.REMOVE : undefined
      },
    })
    return { value: document.toJS(), errors: [], blanks, lineOf }
  } catch (error) {
    // An alias that multiplies without end shows only now.
    return failure([notYaml(lineOf([]), (error as Error).message)])
  }
}
