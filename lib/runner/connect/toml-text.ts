import { parse, TomlError } from 'smol-toml'
import { isJsonObject, objectOf } from '../../contract/json.ts'
import { attempt } from '../facts/real-path.ts'

// Whole statements are put in and taken out, so that everything else stays byte for byte as it was saved.

interface Statement {
  text: string
  kind: 'header' | 'pair' | 'other'
  /** The table that it stands in, or begins. */
  table: string[]
  /** The table, and a pair's key. */
  path: string[]
}

const read = (text: string): unknown => parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' })
const begins = (path: string[], start: string[]): boolean => start.every((key, at) => path[at] === key)
const isTable = (value: unknown): boolean => isJsonObject(value) && Object.keys(value).length > 0
const dotted = (path: string[]): string => path.map((key) => (/^[\w-]+$/.test(key) ? key : inline(key))).join('.')

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`
  if (value instanceof Date) return value.toISOString()
  if (!isJsonObject(value)) return typeof value === 'string' ? JSON.stringify(value) : String(value)
  const pairs = Object.entries(value).map(([key, each]) => `${dotted([key])} = ${inline(each)}`)
  return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}'
}

function onlyPath(value: unknown): string[] {
  const [entry] = Object.entries(objectOf(value))
  return entry ? [entry[0], ...onlyPath(entry[1])] : []
}

function statementsOf(text: string): Statement[] {
  const statements: Statement[] = []
  let [table, pending] = [[] as string[], '']
  for (const line of text.split(/(?<=\n)/)) {
    pending += line
    const value = attempt(() => read(pending))
    if (!value) continue
    const kind = !isTable(value) ? 'other' : /^\s*\[/.test(pending) ? 'header' : 'pair'
    if (kind === 'header') table = onlyPath(value)
    const key = kind === 'pair' ? /^(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^"'=])+/.exec(pending)?.[0] : undefined
    statements.push({ text: pending, kind, table, path: [...table, ...(key ? onlyPath(read(`${key}=0`)) : [])] })
    pending = ''
  }
  return statements
}

/** `outer` with `value` at `path`, or with nothing there. */
function withValue(outer: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value
  const { [key]: inner, ...others } = objectOf(outer)
  const changed = withValue(inner, rest, value)
  const isGone = changed === undefined || (value === undefined && !isTable(changed))
  return isGone ? others : { ...objectOf(outer), [key]: changed }
}

/** A TOML settings file. An error's message continues the file's name. */
export class TomlText {
  readonly #mark: string
  readonly #eol: string
  #statements: Statement[]

  constructor(text: string) {
    try {
      read(text)
    } catch (error) {
      throw error instanceof TomlError ? new Error(`is not valid TOML at line ${error.line}`) : error
    }
    this.#mark = text.startsWith('\uFEFF') ? '\uFEFF' : ''
    this.#eol = text.includes('\r\n') ? '\r\n' : '\n'
    this.#statements = statementsOf(text.slice(this.#mark.length))
  }

  get text(): string {
    return this.#mark + this.#statements.map(({ text }) => text).join('')
  }

  get(path: string[]): unknown {
    const value = path.reduce((outer, key) => objectOf(outer)[key], read(this.text))
    return structuredClone(value)
  }

  #splice(at: number, count: number, lines: string[]): void {
    const texts = this.#statements.map(({ text }) => text)
    const before = texts.slice(0, at).join('')
    const added = lines.map((line) => line + this.#eol).join('')
    const text = before + (/[^\n]$/.test(before) ? this.#eol : '') + added + texts.slice(at + count).join('')
    if (!attempt(() => read(text))) throw new Error(`is laid out so that "${lines.at(-1)}" cannot be added`)
    this.#statements = statementsOf(text)
  }

  /** Writes anew the one pair that holds `path`, if there is one. */
  #rewrite(path: string[], value: unknown): boolean {
    const at = this.#statements.findIndex((each) => each.kind === 'pair' && begins(path, each.path))
    const pair = this.#statements[at]
    if (!pair) return false
    const whole = withValue(this.get(pair.path), path.slice(pair.path.length), value)
    this.#splice(at, 1, whole === undefined ? [] : [`${dotted(pair.path.slice(pair.table.length))} = ${inline(whole)}`])
    return true
  }

  set(path: string[], value: unknown): void {
    if (this.#rewrite(path, value)) return
    if (this.get(path) !== undefined) this.remove(path)
    if (isTable(value)) {
      for (const [key, each] of Object.entries(objectOf(value))) if (each !== undefined) this.set([...path, key], each)
      return
    }
    const parent = path.slice(0, -1)
    // A table that dotted keys have begun cannot be given a header.
    const isBeside = ({ kind, table, path: own }: Statement): boolean =>
      kind !== 'other' &&
      begins(parent, table) &&
      (table.length === parent.length || own[table.length] === parent[table.length])
    const at = this.#statements.findLastIndex(isBeside)
    const pair = (table: string[]): string => `${dotted(path.slice(table.length))} = ${inline(value)}`
    if (at !== -1 || parent.length === 0) this.#splice(at + 1, 0, [pair(this.#statements[at]?.table ?? [])])
    else this.#splice(this.#statements.length, 0, [...(this.text ? [''] : []), `[${dotted(parent)}]`, pair(parent)])
  }

  /** Removes a setting, and the headers under which nothing else stood. */
  remove(path: string[]): void {
    if (this.get(path) === undefined) return
    this.#rewrite(path, undefined)
    const kept = this.#statements.filter(({ kind, path: own }) => kind === 'other' || !begins(own, path))
    const isEmptied = ({ kind, table }: Statement): boolean =>
      kind === 'header' && begins(path, table) && !kept.some((each) => each.kind === 'pair' && each.table === table)
    const isGone = (each?: Statement): boolean => each !== undefined && (!kept.includes(each) || isEmptied(each))
    const isItsGap = ({ text }: Statement, next?: Statement): boolean =>
      text.trim() === '' && next?.kind === 'header' && isGone(next)
    this.#statements = this.#statements.filter((each, at, all) => !isGone(each) && !isItsGap(each, all[at + 1]))
  }
}
