import { Document, isMap, isScalar } from 'yaml'
import { DEFAULT_POLICY } from '../../contract/agents.ts'
import { LIMITS } from '../../contract/common.ts'
import { BeckonError, type Issue, invalid, parseInput } from '../../contract/errors.ts'
import { isJsonObject } from '../../contract/json.ts'
import {
  NO_CAPS,
  POLICY_SECTIONS,
  type PolicyChange,
  policyChangeSchema,
  type TeamPolicy,
} from '../../contract/policy.ts'
import { exactDuration } from '../decisions/offered-terms.ts'
import { readDuration } from '../duration.ts'
import { type Remark, readYaml } from '../skills/yaml.ts'
import { changePolicy, describeChanges } from './changes.ts'

const BLANK: TeamPolicy = {
  tool_rules: [],
  two_person_scopes: [],
  trusted_servers: [],
  new_agents: DEFAULT_POLICY,
  caps: NO_CAPS,
}

const NOTES: Record<keyof TeamPolicy, string> = {
  tool_rules: 'Each has a tool, and any of required_authority, risk_level, forbid and approvals.',
  two_person_scopes: 'Scopes that two different people must approve.',
  trusted_servers: 'MCP servers whose annotations may lower risk.',
  new_agents: 'The policy that a new agent starts with.',
  caps: 'Times read like 8 hours or 30 days. While high is null, a member grants it for 30 days at most.',
}

export function writePolicy({ tool_rules, two_person_scopes, trusted_servers, new_agents, caps }: TeamPolicy): string {
  const { low, medium, high } = caps.longest_grant
  const time = (seconds: number | null): string | null => (seconds ? exactDuration(seconds) : null)
  const document = new Document(
    {
      tool_rules: tool_rules.map(({ tool, required_authority, risk_level, forbid, approvals }) => ({
        tool,
        required_authority: required_authority.length > 0 ? required_authority : undefined,
        risk_level: risk_level ?? undefined,
        forbid: forbid || undefined,
        approvals: approvals === 2 ? 2 : undefined,
      })),
      two_person_scopes,
      trusted_servers,
      new_agents: { ...DEFAULT_POLICY, ...new_agents },
      caps: { max_level: caps.max_level, longest_grant: { low: time(low), medium: time(medium), high: time(high) } },
    },
    { aliasDuplicateObjects: false },
  )
  document.commentBefore = ' The team policy of Beckon. Try an edit with: beckon policy apply FILE --dry-run'
  for (const [index, { key }] of (isMap(document.contents) ? document.contents.items : []).entries())
    if (isScalar(key))
      Object.assign(key, { spaceBefore: index > 0, commentBefore: ` ${NOTES[key.value as keyof TeamPolicy]}` })
  return document.toString({ lineWidth: 0 })
}

const LISTS = ['tool_rules', 'two_person_scopes', 'trusted_servers', 'required_authority', 'sensitive_paths']
const CHOICES = ['risk_level', 'max_level', 'tighten', 'on_timeout']
const FLAGS: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false }
const TYPES: Record<string, unknown> = { ...DEFAULT_POLICY, approvals: 1, forbid: false }

/** YAML gives every scalar as text. What does not fit its field stays text, for the schema to name. */
function typed(value: unknown, path: (string | number)[], issues: Issue[]): unknown {
  const key = String(path.at(-1))
  if (Array.isArray(value)) return value.map((item, index) => typed(item, [...path, index], issues))
  if (isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, typed(item, [...path, name], issues)]))
  if (typeof value !== 'string') return value
  const refuse = (message: string): undefined => void issues.push({ path, message })
  const word = value.normalize('NFKC').trim().toLowerCase()
  // Either would make a rule on a name that nothing has.
  if (value.includes('\uFFFD')) return refuse('This holds a byte that is not UTF-8. Save the file as UTF-8.')
  if (/^[‘“„].*[’”“]$/.test(value)) return refuse('This is in curly quotes. Use straight ones, or none.')
  if (LISTS.includes(key)) return [value]
  if (CHOICES.includes(key)) return word.replace(/[- ]/g, '_')
  if (path.at(-2) === 'longest_grant')
    return (
      (/[a-z]$/.test(word) && readDuration(word)) || refuse('Give a whole number and a unit, as in 8 hours or 30 days.')
    )
  if (typeof TYPES[key] === 'boolean') return FLAGS[word] ?? value
  return typeof TYPES[key] === 'number' && /^\d*\.?\d+(?:e-\d+)?$/.test(word) ? Number(word) : value
}

/** A section that is left out could mean either "leave it" or "empty it", unless the team has nothing in it. */
function omissions(change: PolicyChange, current: TeamPolicy): Issue[] {
  return POLICY_SECTIONS.filter(
    (name) => !change[name] && describeChanges(BLANK, { ...BLANK, [name]: current[name] }).length > 0,
  ).map((name) => ({
    path: [name],
    message: `This is missing or blank, and the team has set it. Copy it from "beckon policy export", or clear it with "${name}: ${LISTS.includes(name) ? '[]' : '{}'}".`,
  }))
}

/** Text copied from a web page has no-break spaces, which YAML does not take for spacing. Those in a value stay. */
const withPlainSpacing = (text: string): string =>
  text.replace(/\r\n?/g, '\n').replace(/^[ \u00A0-]*(?:\w+:[ \u00A0]*)?/gm, (lead) => lead.replaceAll('\u00A0', ' '))

/** The change that a file makes to `current`, or its mistakes by line. */
export function readPolicy(text: string, current: TeamPolicy): { change: PolicyChange } | { mistakes: Remark[] } {
  const { value, errors, blanks, lineOf } = readYaml(withPlainSpacing(text))
  if (errors.length > 0) return { mistakes: errors }
  // A rule whose `forbid` was left blank would let its tool run unasked. An emptied section is judged below.
  const unfinished = blanks.filter(({ key }) => !Object.hasOwn(BLANK, key))
  if (unfinished.length > 0)
    return {
      mistakes: unfinished.map(({ key, line }) => ({
        line,
        message: `${key} has no value. Give one, or remove the line.`,
      })),
    }
  if (!isJsonObject(value) || Object.keys(value).length === 0)
    return { mistakes: [{ line: 1, message: 'This holds no policy. Start from "beckon policy export".' }] }
  try {
    const issues: Issue[] = []
    const given = typed(value, [], issues)
    if (issues.length > 0) throw invalid(issues)
    const change = parseInput(policyChangeSchema, given)
    changePolicy(current, change)
    const omitted = omissions(change, current)
    if (omitted.length > 0) throw invalid(omitted)
    return { change }
  } catch (error) {
    if (!(error instanceof BeckonError)) throw error
    const mistakes = error.errors.map(({ path, message }) => ({
      line: lineOf(path.split('.')),
      message: `${path.replace(/\.\d+(?=\.|$)/g, '')}: ${message.replace('a JSON object', 'a mapping, with a "name: value" on each line')}`,
    }))
    return { mistakes: mistakes.sort((a, b) => a.line - b.line) }
  }
}

/** The same for a file's bytes. YAML may be UTF-16, and PowerShell's `>` writes that. */
export function readPolicyFile(bytes: Uint8Array, current: TeamPolicy): ReturnType<typeof readPolicy> {
  if (bytes.length > LIMITS.bodyBytes)
    return { mistakes: [{ line: 1, message: 'This is larger than 1 MiB, which no policy is.' }] }
  const encoding = { 255: 'utf-16le', 254: 'utf-16be' }[bytes[0] ?? 0]
  return readPolicy(new TextDecoder(encoding).decode(bytes), current)
}
