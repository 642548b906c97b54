import { CONNECTED_AGENT, DEFAULT_POLICY } from '../../contract/agents.ts'
import type { GateCall } from '../../contract/gate.ts'
import { classify } from '../../core/classify/classify.ts'
import { decide, type LiveGrant, type Situation } from '../../core/decisions/decide.ts'
import type { Need } from '../../core/decisions/needs.ts'
import { recommendGrant } from '../../core/decisions/recommend.ts'
import { maskSecrets, maskTokens } from '../../core/proof/mask.ts'
import { findSensitivePath, sessionRoot } from '../../core/scopes/paths.ts'
import { LEAVE_SCOPE, OPAQUE_SCOPE, parseScope, scopeRisk } from '../../core/scopes/scopes.ts'
import { describeAction } from '../../core/wording/action-words.ts'
import { shorten } from '../../core/wording/clip.ts'
import { beckonHome } from '../../server/host/home.ts'
import { RUNNERS } from '../agents/index.ts'
import { starterScopes } from '../connect/starter.ts'
import { toCall } from '../hooks/gate.ts'
import { reachesGate } from '../hooks/respond.ts'
import { worktreeFor } from '../undo/protect.ts'
import { assumedFacts } from './assumed-facts.ts'
import type { Taken } from './read.ts'

/** A call that would have been asked about, or that was consequential. Its texts are masked. */
export interface Step extends Pick<Taken, 'runner' | 'session' | 'file' | 'line' | 'ran'> {
  at: string | null
  root: string
  summary: string
  /** Those that are not low risk. */
  scopes: string[]
  /** Those of them that reach beyond the project, or cannot be undone. */
  consequential: string[]
  /** Why it would have been asked about. Null where an earlier consent covers it. */
  asked: string | null
  recommended_grant: string[] | null
}

interface Session {
  root: string
  worktrees: string[]
  grants: LiveGrant[]
  hasReadSecret: boolean
}

const EVERYTHING = ['*']
/** A session's files are read one after another, so only the latest few are needed again. */
const MAX_SESSIONS = 100
const MAX_TEXT = 1000

const grantOf = (scopes: string[]): LiveGrant => ({
  id: '',
  scopes,
  lasts: 'session',
  maxUses: null,
  actionDigest: null,
  actionAdmitted: false,
  signatures: 1,
})

type Locate = (cwd: string) => Pick<Session, 'root' | 'worktrees'> | null

function startSession(cwd: string, locate: Locate): Session {
  const { root = cwd, worktrees = [] } = locate(cwd) ?? {}
  // Build folders are left out, since git would be asked about each, and deleting one is low risk anyway.
  return { root, worktrees, grants: [grantOf(starterScopes(null, EVERYTHING))], hasReadSecret: false }
}

/** A command's first line may be no more than a comment, or a `cd`. */
function summaryOf({ tool, args }: GateCall): string {
  const { command, ...rest } = maskSecrets(args)
  const line =
    typeof command === 'string'
      ? command
          .slice(0, MAX_TEXT)
          .trim()
          .replace(/[\r\n]+/g, ' ⏎ ')
      : command
  return describeAction({ tool, args: { command: line, ...rest } })
}

function isConsequential({ scope, outside }: Need, { facts }: GateCall): boolean {
  const { name } = parseScope(scope)
  if (name === OPAQUE_SCOPE || name === LEAVE_SCOPE || facts?.undo?.scopes.includes(scope)) return false
  return scopeRisk(scope) === 'high' || (outside === true && name === 'filesystem.write')
}

/** The gate of a project that was just connected, with a person who takes each recommended grant and else allows once. */
export class Judge {
  sessionCount = 0
  private readonly sessions = new Map<string, Session>()
  private readonly locate: Locate

  /** `locate` finds the project in which a session began. */
  constructor(locate: Locate = worktreeFor) {
    this.locate = locate
  }

  /** Null for a call that passes and is of no consequence. */
  judge(taken: Taken): Step | null {
    const session = this.sessionOf(taken)
    const call = this.callOf(taken, session)
    if (!call) return null
    const root = sessionRoot(session.root)
    const situation = this.situationOf(call, session)
    const { decision, reason } = decide(situation)
    const grant = decision === 'ask' ? recommendGrant(situation, root, { home: call.facts?.home }) : null
    if (grant?.scopes) session.grants.push(grantOf(grant.scopes))
    const needs = situation.call.needs.filter(({ risk }) => risk !== 'low')
    session.hasReadSecret ||= needs.some(({ scope }) => parseScope(scope).name === 'secret.read')
    const consequential = needs.filter((need) => isConsequential(need, call))
    if (decision === 'allow' && consequential.length === 0) return null
    const shown = (text: string): string => shorten(maskSecrets(text), MAX_TEXT)
    const { runner, file, line, ran, at } = taken
    return {
      ...{ runner, file, line, ran },
      session: shorten(maskTokens(taken.session), MAX_TEXT),
      at: Number.isNaN(Date.parse(at ?? '')) ? null : new Date(at ?? '').toISOString(),
      root: shown(session.root),
      summary: summaryOf(call),
      scopes: needs.map(({ scope }) => shown(scope)),
      consequential: consequential.map(({ scope }) => shown(scope)),
      asked: decision === 'allow' ? null : shown(reason),
      recommended_grant: grant?.scopes?.map(shown) ?? null,
    }
  }

  private sessionOf({ runner, session: name, cwd }: Taken): Session {
    const key = `${runner} ${name}`
    const known = this.sessions.get(key)
    const session = known ?? startSession(cwd, this.locate)
    if (!known) this.sessionCount++
    this.sessions.delete(key)
    if (this.sessions.set(key, session).size > MAX_SESSIONS) this.sessions.delete([...this.sessions.keys()][0] ?? key)
    return session
  }

  /** What the hook would have sent. */
  private callOf(taken: Taken, { root, worktrees }: Session): GateCall | null {
    const runner = RUNNERS[taken.runner]
    const payload = { session_id: taken.session, cwd: taken.cwd, tool_name: taken.name, tool_input: taken.input }
    const event = runner.read(runner.gateEvent, payload)
    if (event?.type !== 'call' || !reachesGate(runner, event.use)) return null
    // As for a call on another machine, the disk is not consulted.
    const use = { ...event.use, isRemote: true }
    const call = toCall({ runner, root, worktrees }, use, runner.map(use))
    return { ...call, facts: assumedFacts(call, taken, root) }
  }

  private situationOf(call: GateCall, { root: folder, grants, hasReadSecret }: Session): Situation {
    const root = sessionRoot(folder)
    const classified = classify(call, { root, rules: [], protectedPaths: [beckonHome()], hasReadSecret })
    return {
      call: classified,
      digest: '',
      confidence: undefined,
      sensitivePath: findSensitivePath(classified.paths, DEFAULT_POLICY.sensitive_paths, root),
      twoPerson: false,
      paused: false,
      level: CONNECTED_AGENT.max_level,
      policy: DEFAULT_POLICY,
      ownerAuthority: EVERYTHING,
      grants,
      unreviewedSteps: 0,
    }
  }
}
