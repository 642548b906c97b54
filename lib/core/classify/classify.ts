import { maxRisk, riskRank } from '../../contract/common.ts'
import type { Call } from '../../contract/gate.ts'
import type { NewToolRule } from '../../contract/team.ts'
import { type Classification, type Need, needOf } from '../decisions/needs.ts'
import { matchWildcard } from '../scopes/glob.ts'
import { normalizePath } from '../scopes/paths.ts'
import { normalizeScope, OPAQUE_SCOPE, parseScope, resourceKind } from '../scopes/scopes.ts'
import { analyzeArguments } from './arguments.ts'
import { analyzeBuiltIn } from './builtin.ts'
import { type GuardContext, guardReason, type Touches } from './guard.ts'
import { placeCommand } from './leaving.ts'
import { needIn, needsShown } from './ordinary.ts'
import { fillPlaceholders } from './placeholders.ts'
import { withUndo } from './undoable.ts'
import { needsOfFetch, needsOfSearch } from './web.ts'

type Rule = NewToolRule & { id: string }

/** Where `server` names the tool's MCP server, the scopes and risk that the call declares come from that server. */
type ToolCall = Pick<
  Call,
  'tool' | 'runner_tool' | 'args' | 'cwd' | 'required_authority' | 'risk_level' | 'linked_paths' | 'server' | 'facts'
>

export interface ClassifyContext extends GuardContext {
  /** The session's root, or without a session `sessionRoot(cwd)`. */
  root: string | null
  rules: readonly Rule[]
  /** The names of the MCP servers whose declarations may lower risk. */
  trustedServers?: readonly string[]
  /** Whether the session has been allowed to read a secret. */
  hasReadSecret?: boolean | undefined
}

/** An admin may rate a tool's scopes up or down, but not a high one down, and a scope is never of no risk. */
function needsOfRule(rule: Rule, call: ToolCall, root: string | null, onlyAdds: boolean): Need[] {
  return rule.required_authority
    .flatMap((template) => fillPlaceholders(template, call.args, call.cwd))
    .map((scope) => {
      const usual = needOf(scope, root)
      const floor = onlyAdds || usual.risk === 'high' ? usual.risk : 'low'
      return { ...usual, risk: maxRisk(floor, rule.risk_level ?? usual.risk) }
    })
}

/** What a tool that is not built in needs when no rule names its scopes. */
function needsOfUnknownTool(call: ToolCall, rules: readonly Rule[], declared: readonly Need[]): Need[] {
  const ownScope = `tool.call:${call.tool}`
  if (rules.length === 0) return declared.length > 0 ? [] : [{ scope: ownScope, risk: 'medium' }]
  if (rules.some((rule) => rule.required_authority.length > 0)) return []
  // A rule with no scopes makes a read, unless it asks for something, for which there must be a scope to grant.
  const risk = maxRisk(
    ...rules.map((rule) => rule.risk_level ?? (rule.forbid || rule.approvals === 2 ? 'medium' : 'none')),
  )
  return risk === 'none' ? [] : [{ scope: ownScope, risk }]
}

/** What a tool of an MCP server needs when there is no rule for it. Only a trusted server can make that less. */
function needsOfServerTool(call: ToolCall, trusted: boolean, declared: readonly Need[]): Need[] {
  const risk = trusted ? (call.risk_level ?? 'medium') : 'medium'
  return risk === 'none' || (trusted && declared.length > 0) ? [] : [{ scope: `tool.call:${call.tool}`, risk }]
}

function highestOfEach(needs: readonly Need[]): Need[] {
  const rising = needs.toSorted((a, b) => riskRank(a.risk) - riskRank(b.risk))
  return [...new Map(rising.map((need) => [need.scope, need])).values()].sort((a, b) => (a.scope < b.scope ? -1 : 1))
}

/** What rules and declarations say that a call touches. */
function touchesOf(needs: readonly Need[], { linked_paths = [], cwd }: ToolCall): Touches {
  const scopes = needs.map(({ scope }) => parseScope(scope))
  const pathsOf = (wanted: (name: string) => boolean): string[] =>
    scopes.flatMap(({ name, resource }) => (resource && resourceKind(name) === 'path' && wanted(name) ? resource : []))
  return {
    reads: pathsOf((name) => name === 'filesystem.read'),
    writes: pathsOf((name) => name !== 'filesystem.read' && name !== 'filesystem.delete'),
    deletes: pathsOf((name) => name === 'filesystem.delete'),
    mentions: linked_paths.map((path) => normalizePath(path, cwd)),
    handedOver: [],
    urls: [],
    variables: [],
  }
}

/** The scopes and risk of one tool call. Rules and declarations combine on the safe side. */
export function classify(call: ToolCall, context: ClassifyContext): Classification {
  const { root } = context
  const named = analyzeBuiltIn(call.tool, call.args, call.cwd, call.facts)
  // A server's tool only shares a built-in's name. What the name suggests counts on top of an unknown tool's needs,
  // unless the arguments show that it is another kind of tool.
  const isBuiltIn = named !== null && !call.server
  // On a built-in tool a rule only adds, so a second name can lower nothing.
  const names = isBuiltIn && call.runner_tool ? [call.tool, call.runner_tool] : [call.tool]
  const rules = context.rules.filter((rule) => names.some((name) => matchWildcard(rule.tool, name)))
  const trusted = context.trustedServers?.some((name) => name === call.server?.name) ?? false
  const isUnknownMcp = !named && rules.length === 0 && !trusted && (call.server || /^mcp[_:]/i.test(call.tool))
  const suggested = isUnknownMcp ? analyzeArguments(call.tool, call.args, call.cwd, call.facts) : named
  const analysis = call.server && named?.opaque && call.tool !== 'shell' ? null : suggested
  const place = { root, facts: call.facts ?? {} }
  const usual = (scope: string): Need => needIn(scope, place, analysis?.deletes)
  const hasReadSecret = context.hasReadSecret ?? false
  const searching = call.server || rules.length > 0 ? null : needsOfSearch(call.tool, call.args.query, hasReadSecret)
  const fetching =
    isBuiltIn && call.tool === 'fetch' && call.runner_tool ? needsOfFetch(call.args.url, hasReadSecret) : null

  const undoing = (needs: Need[]): Need[] => withUndo(needs, isBuiltIn ? named : null, call.facts, root)
  const declared = undoing((call.required_authority ?? []).map((scope) => usual(normalizeScope(scope, call.cwd))))
  const stated = [...declared, ...rules.flatMap((rule) => needsOfRule(rule, call, root, isBuiltIn))]
  const unknown =
    call.server && rules.length === 0
      ? needsOfServerTool(call, trusted, declared)
      : (searching ?? needsOfUnknownTool(call, rules, declared))
  const shown = fetching ?? (analysis ? undoing(needsShown(analysis, place)) : [])
  const placed = isBuiltIn && call.tool === 'shell' ? placeCommand(call, shown, stated, root) : null
  const needs = highestOfEach(placed?.needs ?? [...shown, ...(isBuiltIn ? [] : unknown), ...stated])

  const touches = [...(analysis ? [analysis] : []), touchesOf(stated, call)]
  const isOpaque = needs.some(({ scope }) => parseScope(scope).name === OPAQUE_SCOPE)
  const onceOnly =
    analysis?.guarded ??
    touches.map((each) => guardReason(each, context)).find(Boolean) ??
    (isOpaque ? `Its effects cannot be worked out${analysis?.opaque ? `: ${analysis.opaque}` : ''}.` : null)

  const derived = maxRisk('none', ...needs.map(({ risk }) => risk))
  const floor = maxRisk(
    onceOnly ? 'high' : 'none',
    call.risk_level ?? 'none',
    call.server?.may_destroy && rules.length === 0 ? 'high' : 'none',
    !isBuiltIn && !searching && rules.length === 0 && !(trusted && call.risk_level) ? 'medium' : 'none',
    ...rules.map((rule) => rule.risk_level ?? 'none'),
  )
  return {
    needs: riskRank(floor) > riskRank(derived) ? needs.map((need) => ({ ...need, risk: floor })) : needs,
    risk: maxRisk(derived, floor),
    paths: [...new Set(touches.flatMap((each) => [...each.reads, ...each.writes, ...each.deletes, ...each.mentions]))],
    home: call.facts?.home,
    onceOnly,
    leaving: placed?.leaving,
    pushes: analysis?.pushes.length ? analysis.pushes : undefined,
    forbiddenBy: rules.find((rule) => rule.forbid)?.id ?? null,
    approvals: rules.some((rule) => rule.approvals === 2) ? 2 : 1,
    ruleIds: rules.map((rule) => rule.id),
  }
}
