import type { AgentChange, Policy } from '../../contract/agents.ts'
import { type Level, levelRank, stricterLevel } from '../../contract/common.ts'
import { BeckonError, invalidField } from '../../contract/errors.ts'
import { LEVEL_LABELS } from '../wording/level-words.ts'

export interface Controls {
  level: Level
  maxLevel: Level
  pinned: boolean
  paused: boolean
  /** What an admin restricted, and so only an admin may undo. */
  adminLevel: Level | null
  adminMaxLevel: Level | null
  adminPaused: boolean
}

export type Standing = 'admin' | 'owner' | 'member'

const looser = (a: Level, b: Level | null): boolean => b !== null && levelRank(a) > levelRank(b)

/** An admin's limit on the level ends once the agent is above it, which an unpinned agent can earn. */
export const adminLevelOf = ({ level, adminLevel }: Pick<Controls, 'level' | 'adminLevel'>): Level | null =>
  looser(level, adminLevel) ? null : adminLevel

/** The controls after a person's change. Any member tightens; the owner loosens, up to what an admin restricted. */
export function changeControls(stored: Controls, change: AgentChange, standing: Standing): Controls {
  const before = { ...stored, adminLevel: adminLevelOf(stored) }
  const maxLevel = change.max_level ?? before.maxLevel
  const after: Controls = {
    ...before,
    maxLevel,
    level: change.level ?? stricterLevel(before.level, maxLevel),
    pinned: change.pinned ?? (change.level !== undefined || before.pinned),
    paused: change.paused ?? before.paused,
  }
  if (standing !== 'admin') requireMayLoosen(before, after, standing)
  if (looser(after.level, maxLevel))
    throw invalidField(
      'level',
      `This agent is capped at ${LEVEL_LABELS[maxLevel]}. Raise its cap as well, or pick a lower level.`,
    )
  if (standing !== 'admin') return after
  return {
    ...after,
    adminLevel: restriction(before.adminLevel, before.level, change.level ?? (change.pinned ? after.level : undefined)),
    adminMaxLevel: restriction(before.adminMaxLevel, before.maxLevel, change.max_level),
    adminPaused: change.paused ?? before.adminPaused,
  }
}

/** An admin sets a restriction by tightening a value or sending it unchanged. Loosening only moves an existing one. */
function restriction(current: Level | null, from: Level, to: Level | undefined): Level | null {
  if (to === undefined) return current
  return to === 'auto' || (current === null && looser(to, from)) ? null : to
}

function requireMayLoosen(before: Controls, after: Controls, standing: Standing): void {
  const raised = looser(after.level, before.level)
  const uncapped = looser(after.maxLevel, before.maxLevel)
  const unpinned = before.pinned && !after.pinned
  const resumed = before.paused && !after.paused
  if (standing === 'member' && (raised || uncapped || unpinned || resumed))
    throw new BeckonError('forbidden', 'Only its owner or an admin can loosen or resume an agent.')
  if (
    (raised && looser(after.level, before.adminLevel)) ||
    (uncapped && looser(after.maxLevel, before.adminMaxLevel)) ||
    (unpinned && looser(after.maxLevel, before.adminLevel)) ||
    (resumed && before.adminPaused)
  )
    throw new BeckonError('forbidden', 'An admin set this restriction, and only an admin can undo it.')
}

/** Sending a value that is already in force changes nothing, so a form may send the whole policy. */
export function requireMaySetPolicy(current: Policy, change: Partial<Policy>, standing: Standing): void {
  if (standing === 'admin') return
  for (const key of Object.keys(change) as (keyof Policy)[]) {
    if (JSON.stringify(change[key]) === JSON.stringify(current[key])) continue
    if (key !== 'count_reads' && key !== 'tighten')
      throw new BeckonError('forbidden', `Only an admin can set policy.${key}.`)
    if (standing === 'member') throw new BeckonError('forbidden', `Only its owner or an admin can set ${key}.`)
  }
}
