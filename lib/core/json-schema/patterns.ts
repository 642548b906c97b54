// JSON Schema asks for JavaScript's patterns in Unicode mode. pydantic sends them in Python's spelling, or in Rust's.

const ESCAPE = String.raw`\\(?:[pPxu]\{[^}]*\}|[pPc][A-Za-z]|x\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8}|0[0-7]{0,2}|[0-3][0-7]{2}|.)`
const POSIX_CLASS = String.raw`\[:[a-z]+:\]`
const MEMBER = String.raw`${POSIX_CLASS}|${ESCAPE}|[^\\]`
const RANGE = new RegExp(`(${MEMBER})(?:-(${MEMBER}))?`, 'gsu')
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>\(\?#[^)]*\))`,
    String.raw`\(\?P=(?<named>[^)]*)\)|\\k<(?<named2>[^>]*)>|\\(?![0-3][0-7]{2})(?<numbered>[1-9]\d?)`,
    String.raw`\(\?(?<on>[aiLmsux]*)(?:-(?<off>[imsx]+))?(?<scope>[:)])`,
    String.raw`(?<open>\((?:\?(?:[=!>]|<[=!]|P?<(?<name>[^>]*)>))?)`,
    String.raw`\[(?<negated>\^?)(?<members>\]?(?:${POSIX_CLASS}|\\.|[^\]\\])*)\]`,
    String.raw`(?<repeat>[*+?]|\{(?:\d+|\d*,\d*)\})(?<manner>[?+]?)`,
    ESCAPE,
    '.',
  ].join('|'),
  'gsu',
)

const START = '(?<![^])'
const END = '(?![^])'
const ANCHORS: Record<string, string> = { '\\A': START, '\\Z': END, '\\z': END, '\\B': '\\B' }
const POSIX: Record<string, string> = {
  '[:alnum:]': '0-9A-Za-z',
  '[:alpha:]': 'A-Za-z',
  '[:ascii:]': '\\x00-\\x7f',
  '[:blank:]': ' \\t',
  '[:cntrl:]': '\\x00-\\x1f\\x7f',
  '[:digit:]': '0-9',
  '[:graph:]': '!-~',
  '[:lower:]': 'a-z',
  '[:print:]': ' -~',
  '[:punct:]': '!-\\/:-@\\[-`{-~',
  '[:space:]': ' \\t-\\r',
  '[:upper:]': 'A-Z',
  '[:word:]': '\\w',
  '[:xdigit:]': '0-9A-Fa-f',
}

function compiled(source: string): RegExp | undefined {
  try {
    return new RegExp(source, 'u')
  } catch {
    return undefined
  }
}

const byCode = (code: number): string => `\\u{${code.toString(16)}}`
const isSet = (member: string): boolean => /^(?:\\[dDsSwWpP]|\[:)/.test(member)

/** One character, or an escape that stands for some. */
function single(text: string): string {
  if (Object.hasOwn(POSIX, text)) return POSIX[text] as string
  if (!text.startsWith('\\') || text === '\\') return /\w/.test(text) ? text : byCode(text.codePointAt(0) ?? 0)
  const [, letter = '', rest = ''] = /^\\(.)\{?(.*?)\}?$/su.exec(text) ?? []
  if (letter === 'N') throw new SyntaxError('Write the character itself, or its code, in place of \\N')
  if (letter === 'a') return byCode(7)
  if (/[0-7]/.test(letter)) return byCode(Number.parseInt(letter + rest, 8))
  if (/[xU]/.test(letter) && rest) return byCode(Number.parseInt(rest, 16))
  if (/p/i.test(letter) && rest) return `\\${letter}{${compiled(`\\p{${rest}}`) ? '' : 'Script='}${rest}}`
  return /[bdDfnrsStvwW]/.test(letter) || rest ? text : single(letter)
}

function otherCase(text: string): string {
  const other = text === text.toLowerCase() ? text.toUpperCase() : text.toLowerCase()
  return /^\p{L}$/u.test(text) && /^\p{L}$/u.test(other) ? other : ''
}

function classMembers(members: string, anyCase: boolean): string {
  return members.replace(RANGE, (_, from: string, to: string = from) => {
    if (from === to) return single(from) + (anyCase ? otherCase(from) : '')
    if (isSet(from) || isSet(to)) return `${single(from)}\\-${single(to)}`
    const [low, high] = anyCase ? [otherCase(from), otherCase(to)] : []
    return `${single(from)}-${single(to)}${low && high && low <= high ? `${low}-${high}` : ''}`
  })
}

function atom(text: string, flags: string, anyCase: boolean): string {
  if (text === '.') return flags.includes('s') ? '[^]' : '.'
  if (text === '^') return flags.includes('m') ? '(?<![^\\n])' : '^'
  if (text === '$') return flags.includes('m') ? '(?![^\\n])' : '$'
  // What is unfinished stays so, for the engine to name.
  if (['|', '[', ')', '\\'].includes(text)) return text
  if (anyCase && otherCase(text)) return `[${text}${otherCase(text)}]`
  return Object.hasOwn(ANCHORS, text) ? (ANCHORS[text] as string) : single(text)
}

type Group = { open: string; flags: string; atoms: string[] }

/** Flags are written out, since Node 20 has none for a part of a pattern. Groups get names, since some are added. */
function translated(pattern: string): RegExp {
  const ignoresCase = /^\^?(?:\(\?[a-z]+\))*\(\?[a-z]*i[a-z]*\)/.test(pattern) && !/\(\?[a-z]*-[a-z]*i/.test(pattern)
  const outer: Group[] = []
  let group: Group = { open: '', flags: '', atoms: [] }
  const names: (string | undefined)[] = []
  let atomics = 0
  const atomic = (source: string): string => `(?:(?=(?<a${++atomics}>${source}))\\k<a${atomics}>)`
  const enter = (open: string, flags: string): void => {
    outer.push(group)
    group = { open, flags, atoms: [] }
  }

  const tokens = new RegExp(TOKEN)
  for (let token = tokens.exec(pattern); token; token = tokens.exec(pattern)) {
    const [text] = token
    const { comment, named, named2, numbered, on, off = '', scope, open, name, ...more } = token.groups ?? {}
    const { negated, members, repeat, manner } = more
    const { flags, atoms } = group
    const anyCase = !ignoresCase && flags.includes('i')
    const parent = outer.at(-1)
    if (comment || (flags.includes('x') && /^\s$/.test(text))) continue
    if (flags.includes('x') && text === '#') tokens.lastIndex = `${pattern}\n`.indexOf('\n', token.index)
    else if (numbered || named || named2) atoms.push(`\\k<g${numbered ?? names.indexOf(named ?? named2) + 1}>`)
    else if (scope) {
      const changed = [...flags, ...(on ?? '')].filter((flag) => !off.includes(flag)).join('')
      if (scope === ':') enter('(?:', changed)
      else group.flags = changed
    } else if (open) enter(open === '(' || name ? `(?<g${names.push(name)}>` : open, flags)
    else if (text === ')' && parent) {
      const body = atoms.join('')
      parent.atoms.push(group.open === '(?>' ? atomic(body) : `(?:${group.open}${body}))`)
      group = outer.pop() as Group
    } else if (members !== undefined) atoms.push(`[${negated}${classMembers(members, anyCase)}]`)
    else if (repeat) {
      const repeated = (atoms.pop() ?? '') + repeat.replace('{,', '{0,')
      atoms.push(manner === '+' ? atomic(repeated) : repeated + manner)
    } else atoms.push(atom(text, flags, anyCase))
  }
  if (outer.length > 0) throw new SyntaxError('Unterminated group')
  return new RegExp(group.atoms.join(''), ignoresCase ? 'iu' : 'u')
}

/** Throws a `SyntaxError` for a pattern that cannot be read in any of those spellings. */
export const toRegExp = (pattern: string): RegExp => compiled(pattern) ?? translated(pattern)
