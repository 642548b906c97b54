export interface Options {
  operands: string[]
  /** Where each operand stands in the arguments. */
  positions: number[]
  /** Whether any of these options, separated by spaces, was given. Long ones may be cut short, as GNU allows. */
  has(names: string): boolean
  values(names: string): string[]
}

/** The options given in one argument, and whether the last of them takes the next argument as its value. */
function readOption(arg: string, valued: readonly string[]): { given: [string, string?][]; takesNext: boolean } {
  const equals = arg.indexOf('=')
  const written = equals === -1 ? arg : arg.slice(0, equals)
  if (arg.startsWith('--') || (written.length > 2 && valued.includes(written))) {
    const full = valued.includes(written)
      ? written
      : valued.find((name) => /[*?]$/.test(name) && name.startsWith(written))
    const name = full?.replace(/[*?]$/, '') ?? written
    const takesNext = equals === -1 && !!full && !full.endsWith('?')
    return { given: [equals === -1 ? [name] : [name, arg.slice(equals + 1)]], takesNext }
  }
  const given: [string, string?][] = []
  for (let at = 1; at < arg.length; at++) {
    const name = `-${arg[at]}`
    const required = valued.includes(name)
    if (required || valued.includes(`${name}?`)) {
      given.push([name, arg.slice(at + 1)])
      return { given, takesNext: required && at === arg.length - 1 }
    }
    given.push([name])
  }
  return { given, takesNext: false }
}

function parse(args: readonly string[], valuedNames: string, stopAtOperand: boolean): Options {
  const valued = valuedNames.split(/\s+/)
  const given: [name: string, value?: string][] = []
  const positions: number[] = []
  let open = true
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as string
    if (open && arg === '--') {
      open = false
    } else if (open && arg.startsWith('-') && arg !== '-') {
      const option = readOption(arg, valued)
      for (const each of option.given) given.push(each)
      const last = given.at(-1)
      if (option.takesNext && last) last[1] = args[++at] ?? ''
    } else {
      positions.push(at)
      if (stopAtOperand) open = false
    }
  }
  const select = (names: string): typeof given => {
    const wanted = names.split(/\s+/)
    const isShortened = (name: string): boolean =>
      name.startsWith('--') && !valued.includes(name) && wanted.some((each) => each.startsWith(name))
    return given.filter(([name]) => wanted.includes(name) || isShortened(name))
  }
  return {
    operands: positions.map((at) => args[at] as string),
    positions,
    has: (names: string): boolean => select(names).length > 0,
    values: (names: string): string[] => select(names).flatMap(([, value]) => value ?? []),
  }
}

/**
 * Reads arguments as getopt does: bundles (`-uo out`), `--name=value`, `--`, and options after operands.
 * `valued` lists the options that take a value. `-i?` takes one only when attached, and `--output*` also takes
 * one when cut short. `--force?` before `--force-create*` keeps the flag from passing for the other, cut short.
 */
export function parseOptions(args: readonly string[], valued = ''): Options {
  return parse(args, valued, false)
}

/** The same for a program whose first operand begins another command. */
export function parseLeadingOptions(args: readonly string[], valued = ''): Options {
  return parse(args, valued, true)
}
