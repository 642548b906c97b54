import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { scopeProblem } from '../../core/scopes/scopes.ts'
import { attempt } from '../facts/real-path.ts'
import type { MappedCall, ToolUse } from '../hooks/types.ts'
import { unknownTool } from './mapping.ts'

// Calls that reach past a runner's sandbox, or past the hook. They are high risk, so no level lets them through.

export const asHighRisk = (mapped: MappedCall, ...scopes: string[]): MappedCall => ({
  ...mapped,
  scopes: [...(mapped.scopes ?? []), ...scopes],
  risk: 'high',
})

/** A resource that no scope can hold counts as every resource. */
export function scopeFor(name: string, resource: unknown): string {
  const scope = `${name}:${resource}`
  return typeof resource === 'string' && scopeProblem(scope) === null ? scope : name
}

/** Work handed to an agent on another machine, whose calls no hook sees. */
export const remoteAgent = (use: ToolUse, mapped: MappedCall = unknownTool(use)): MappedCall =>
  asHighRisk(mapped, 'agent.remote')

/** Whether the front matter of a subagent's file in one of `folders` both names it and matches `setting`. */
export function isDefinedWith(setting: RegExp, name: unknown, folders: string[]): boolean {
  if (typeof name !== 'string') return false
  return folders.some((folder) =>
    (attempt(() => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? []).some((file) => {
      const text = file.endsWith('.md') ? attempt(() => readFileSync(join(folder, file), 'utf8')) : null
      const head = text?.split(/^\uFEFF?---\s*$/m)[1] ?? ''
      const names = [...head.matchAll(/^[ \t-]*name:\s*["']?([^\s"']+)/gm)].map(([, each]) => each?.toLowerCase())
      return names.includes(name.toLowerCase()) && setting.test(head)
    }),
  )
}
