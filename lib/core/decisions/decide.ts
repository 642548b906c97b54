import type { Policy } from '../../contract/agents.ts'
import { type Level, levelRank, riskRank } from '../../contract/common.ts'
import type { Lasts, Remotes } from '../../contract/grants.ts'
import { scopesHolding } from '../scopes/pushes.ts'
import { authorityCovers, grantCovers, ScopeIndex, spellingsOf } from '../scopes/scopes.ts'
import { LEVEL_LABELS } from '../wording/level-words.ts'
import type { Classification, Need } from './needs.ts'

/** On `summary`, this many steps may run before a person has to see them. */
export const SUMMARY_STEPS = 25

/** A grant that is in force for the calling session. */
export interface LiveGrant {
  id: string
  scopes: string[]
  lasts: Lasts
  maxUses: number | null
  actionDigest: string | null
  actionAdmitted: boolean
  /** Of the commits that the approved action pushed, if they were looked up. */
  pushDigest?: string | null
  remotes?: Remotes | null
  /** How many people signed it: none when a timeout did. */
  signatures: number
  /** Given without a passkey by someone of whom one is required, so it covers no high risk. */
  lacksPasskey?: boolean
}

export interface Situation {
  call: Classification
  digest: string
  pushDigest?: string | null
  confidence: number | undefined
  sensitivePath: string | null
  twoPerson: boolean
  /** True for the agent, or the whole team. */
  paused: boolean | 'session'
  level: Level
  policy: Pick<Policy, 'ask_below' | 'stop_below'>
  ownerAuthority: readonly string[]
  grants: readonly LiveGrant[]
  unreviewedSteps: number
}

export interface Verdict {
  /** `review`: the call waits until a person has seen the steps collected so far. */
  decision: 'allow' | 'deny' | 'ask' | 'review'
  rule: string
  reason: string
  /** The grants that an allow consumes, one use each. */
  grantIds: string[]
  /** Whether the step goes into the next summary. */
  collect: boolean
}

export const verdict = (decision: Verdict['decision'], rule: string, reason: string): Verdict => ({
  decision,
  rule,
  reason,
  grantIds: [],
  collect: false,
})

export const pausedVerdict = (paused: true | 'session'): Verdict =>
  verdict(
    'deny',
    'paused',
    paused === true ? 'This agent is paused.' : 'This session is paused. Stop, and end your turn.',
  )

const list = (needs: readonly Need[]): string => needs.map(({ scope }) => scope).join(', ')

/** The gate's whole decision. */
export function decide(situation: Situation): Verdict {
  const reached =
    refusal(situation) ?? review(situation) ?? approval(situation) ?? alwaysAsks(situation) ?? byLevelOrGrant(situation)
  const addsTwoPeople = situation.twoPerson && reached.decision === 'ask' && reached.rule !== 'two_person'
  return addsTwoPeople ? { ...reached, reason: `${reached.reason} Two people must approve it.` } : reached
}

function refusal({ paused, call, confidence, policy }: Situation): Verdict | null {
  if (paused) return pausedVerdict(paused)
  if (call.forbiddenBy) return verdict('deny', `tool_rule:${call.forbiddenBy}`, 'A tool rule forbids this tool.')
  if (confidence !== undefined && confidence < policy.stop_below)
    return verdict('deny', 'very_low_confidence', `Confidence ${confidence} is below the stop at ${policy.stop_below}.`)
  return null
}

function review({ level, call, unreviewedSteps }: Situation): Verdict | null {
  if (level !== 'summary' || unreviewedSteps === 0) return null
  if (call.risk === 'high') return verdict('review', 'summary', 'The steps so far need review before a high-risk step.')
  if (call.risk === 'medium' && unreviewedSteps >= SUMMARY_STEPS)
    return verdict('review', 'summary', `${unreviewedSteps} steps need review before more may run.`)
  return null
}

/** Whether a grant was given for this very action: the same words, and for a push the same commits. */
const isGivenFor = (grant: LiveGrant, { digest, pushDigest }: Situation): boolean =>
  grant.actionDigest === digest && (!grant.pushDigest || grant.pushDigest === pushDigest)

/** A person approved this very action, which answers every reason to ask. */
function approval(situation: Situation): Verdict | null {
  const { grants, call, twoPerson } = situation
  const grant = grants
    .filter((each) => isGivenFor(each, situation))
    .find(
      ({ actionAdmitted, signatures, lasts, scopes, lacksPasskey }) =>
        !actionAdmitted &&
        !(lacksPasskey && call.risk === 'high') &&
        signatures >= (twoPerson ? 2 : 1) &&
        (lasts === 'once' || !call.onceOnly) &&
        call.needs.every(({ scope, risk }) => scopes.includes(scope) || grantCovers(scopes, scope, risk)),
    )
  return grant ? { ...verdict('allow', 'approval', 'A person approved this call.'), grantIds: [grant.id] } : null
}

function alwaysAsks({ call, sensitivePath, confidence, policy, level, twoPerson }: Situation): Verdict | null {
  if (call.onceOnly) return verdict('ask', 'once_only', call.onceOnly)
  if (sensitivePath) return verdict('ask', 'sensitive_path', `It touches the sensitive path ${sensitivePath}.`)
  if (call.needs.length > 0) {
    const unsure = confidence !== undefined && confidence < policy.ask_below
    return unsure ? verdict('ask', 'low_confidence', `Confidence ${confidence} is below ${policy.ask_below}.`) : null
  }
  if (twoPerson) return verdict('ask', 'two_person', 'Two people must approve this.')
  if (riskRank(call.risk) >= riskRank('medium'))
    return verdict('ask', 'declared_risk', `Its risk is ${call.risk}, and it has no scope that a grant could cover.`)
  return level === 'manual' ? verdict('ask', 'manual', 'On the level Manual, every step is asked.') : null
}

export function levelAllows(
  { level, ownerAuthority, twoPerson }: Pick<Situation, 'level' | 'ownerAuthority' | 'twoPerson'>,
  { scope, risk, outside }: Need,
): boolean {
  if (level === 'manual' || twoPerson || risk === 'high') return false
  if (risk !== 'medium') return true
  return !outside && levelRank(level) >= levelRank('summary') && authorityCovers(ownerAuthority, scope)
}

function mayUse(grant: LiveGrant, situation: Situation): boolean {
  const { level, twoPerson, call } = situation
  if (twoPerson && grant.signatures < 2) return false
  if (grant.signatures === 0 && (level === 'manual' || call.risk === 'high')) return false
  if (grant.lasts !== 'once') return level !== 'manual'
  return grant.actionDigest === null || isGivenFor(grant, situation)
}

const granting = (index: ScopeIndex, { scope, risk }: Need, home: string | undefined): string[] =>
  spellingsOf(scope, home).flatMap((each) => index.granting(each, risk))

/** Goes by the call's needs, since a rule or a declaration can make any scope one of high risk. */
function withoutHighRisk(grant: LiveGrant, { needs, home }: Classification): LiveGrant {
  const index = new ScopeIndex(grant.scopes)
  const barred = new Set(needs.flatMap((need) => (need.risk === 'high' ? granting(index, need, home) : [])))
  return { ...grant, scopes: grant.scopes.filter((scope) => !barred.has(scope)) }
}

function usableGrants(situation: Situation): LiveGrant[] {
  const { grants, call } = situation
  const usable = grants
    .filter((grant) => mayUse(grant, situation))
    .map((grant) => (grant.lacksPasskey ? withoutHighRisk(grant, call) : grant))
  if (!call.needs.some(({ scope }) => scope.startsWith('git.push:'))) return usable
  return usable.map((grant) => ({ ...grant, scopes: scopesHolding(grant, call.pushes) }))
}

/** What a grant would have to add for this call to pass from now on. Nothing, where no lasting grant could do that. */
export function lastingGrantLacks(situation: Situation): Need[] {
  if (alwaysAsks(situation) || situation.level === 'manual' || situation.twoPerson) return []
  const lasting = usableGrants(situation).filter(({ lasts }) => lasts !== 'once')
  return chooseGrants(
    lasting,
    situation.call.needs.filter((need) => !levelAllows(situation, need)),
    situation.call.home,
  ).missing
}

/** The grants to spend on `needs`, and what they leave uncovered. */
function chooseGrants(
  grants: readonly LiveGrant[],
  needs: readonly Need[],
  home: string | undefined,
): { used: LiveGrant[]; missing: Need[] } {
  const index = new ScopeIndex(needs.length > 0 ? grants.flatMap(({ scopes }) => scopes) : [])
  const needsByHeld = new Map<string, Need[]>()
  for (const need of needs)
    for (const held of new Set(granting(index, need, home)))
      if (!needsByHeld.get(held)?.push(need)) needsByHeld.set(held, [need])
  // To save limited uses, grants without a limit come first, then those that cover the most.
  const candidates = grants
    .map((grant) => ({
      grant,
      count: grant.scopes.reduce((sum, held) => sum + (needsByHeld.get(held)?.length ?? 0), 0),
    }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => Number(a.grant.maxUses !== null) - Number(b.grant.maxUses !== null) || b.count - a.count)
  const missing = new Set(needs)
  const used: LiveGrant[] = []
  for (const { grant } of candidates) {
    const before = missing.size
    for (const held of grant.scopes) {
      for (const need of needsByHeld.get(held) ?? []) missing.delete(need)
      needsByHeld.delete(held)
    }
    if (missing.size < before) used.push(grant)
  }
  return { used, missing: [...missing] }
}

function byLevelOrGrant(situation: Situation): Verdict {
  const { call, level } = situation
  if (call.needs.length === 0) return verdict('allow', 'read', 'It only reads.')
  const byLevel = call.needs.filter((need) => levelAllows(situation, need))
  const beyondLevel = call.needs.filter((need) => !byLevel.includes(need))
  const { used, missing } = chooseGrants(usableGrants(situation), beyondLevel, call.home)
  if (missing.length > 0) return uncovered(situation, missing)
  const allowed = used.some(({ signatures }) => signatures === 0)
    ? verdict('allow', 'timeout', 'Nobody objected before the deadline, which this agent’s policy takes as approval.')
    : used.length > 0
      ? verdict('allow', 'grant', `A grant covers ${list(beyondLevel)}.`)
      : verdict('allow', 'level', `The level ${LEVEL_LABELS[level]} allows ${list(byLevel)}.`)
  const collect = level === 'summary' && byLevel.some(({ risk }) => risk === 'medium')
  return { ...allowed, grantIds: used.map(({ id }) => id), collect }
}

function uncovered({ level, twoPerson }: Situation, missing: readonly Need[]): Verdict {
  if (twoPerson) return verdict('ask', 'two_person', `Two people must approve ${list(missing)}.`)
  if (level === 'manual') return verdict('ask', 'manual', 'On the level Manual, every step is asked.')
  return verdict('ask', 'no_grant', `No grant covers ${list(missing)}.`)
}
