import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser'

// Entries are spliced in and out of the text, so that everything else stays byte for byte as it was saved.

export type Path = (string | number)[]

/** A JSON settings file. An error's message continues the file's name. */
export class JsonText {
  text: string
  readonly #comments: boolean

  constructor(text: string, { comments }: { comments: boolean }) {
    this.text = text.trim() === '' ? `${text}{}\n` : text
    this.#comments = comments
    if (this.#root().type !== 'object') throw new Error('does not hold a JSON object')
  }

  #root(): Node {
    const errors: ParseError[] = []
    const root = parseTree(this.text.replace(/^\uFEFF/, ' '), errors, { disallowComments: !this.#comments })
    const [{ error, offset } = { error: undefined, offset: 0 }] = errors
    if (root && error === undefined) return root
    const line = this.text.slice(0, offset).split('\n').length
    throw new Error(`is not valid JSON at line ${line}${error ? ` (${printParseErrorCode(error)})` : ''}`)
  }

  #find(path: Path): Node | undefined {
    // Of two equal keys the last holds, as it does for the runner.
    const child = (node: Node | undefined, key: string | number): Node | undefined =>
      node?.type === 'array'
        ? node.children?.[key as number]
        : node?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1]
    return path.reduce(child, this.#root())
  }

  #nextToken(from: number): number {
    const scanner = createScanner(this.text, true)
    scanner.setPosition(from)
    scanner.scan()
    return scanner.getTokenOffset()
  }

  get(path: Path): unknown {
    const node = this.#find(path)
    return node && JSON.parse(JSON.stringify(getNodeValue(node)))
  }

  set(path: Path, value: unknown): void {
    const node = this.#find(path)
    if (!node) this.add(path, value)
    else
      this.text = this.text.slice(0, node.offset) + JSON.stringify(value) + this.text.slice(node.offset + node.length)
  }

  /** Adds a property, or with a number last in `path` a final item, and whatever has to hold it. */
  add(path: Path, value: unknown): void {
    const [outer, key] = [path.slice(0, -1), path.at(-1) ?? '']
    const type = typeof key === 'number' ? 'array' : 'object'
    const parent = this.#find(outer)
    if (!parent) {
      this.add(outer, type === 'array' ? [value] : { [key]: value })
      return
    }
    if (parent.type !== type) throw new Error(`has a "${outer.join('.')}" that is not an ${type}`)
    const { text } = this
    const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
    const lineAt = (depth: number): string => (text.includes('\r\n') ? '\r\n' : '\n') + unit.repeat(depth)
    const entry = `\n${type === 'object' ? `${JSON.stringify(key)}: ` : ''}${JSON.stringify(value, null, unit)}`
    const close = parent.offset + parent.length - 1
    const at = text.slice(0, close).trimEnd().length
    const last = parent.children?.at(-1)
    const comma = last ? last.offset + last.length : at
    const before = `${text.slice(0, comma)}${last ? ',' : ''}${text.slice(comma, at)}`
    const after = (!last && at === close ? lineAt(outer.length) : '') + text.slice(at)
    this.text = before + entry.replaceAll('\n', lineAt(path.length)) + after
  }

  /** Removes an entry, and whatever held nothing else. */
  remove(path: Path): void {
    const value = this.#find(path)
    const node = value?.parent?.type === 'property' ? value.parent : value
    const siblings = node?.parent?.children
    if (!node?.parent || !siblings) return
    if (siblings.length === 1 && path.length > 1) {
      this.remove(path.slice(0, -1))
      return
    }
    const start = this.text.slice(0, node.offset).trimEnd().length
    const end = node.offset + node.length
    const previous = siblings[siblings.indexOf(node) - 1]
    const from = previous ? previous.offset + previous.length : end
    const comma = siblings.length > 1 ? this.#nextToken(from) : -1
    // What follows must not end up inside a line comment that came before.
    const keepsLine =
      /\/\/.*$/.test(this.text.slice(previous ? from : node.parent.offset, start)) &&
      !/^,?\r?\n/.test(this.text.slice(end))
    const kept = (_: string, at: number): boolean =>
      at !== comma && (at < (keepsLine ? node.offset : start) || at >= end)
    this.text = this.text.split('').filter(kept).join('')
  }
}
