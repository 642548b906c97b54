import { isDeepStrictEqual } from 'node:util'
import type { JsonObject } from '../../contract/common.ts'
import { isJsonObject } from '../../contract/json.ts'
import type { RunnerName } from '../agents/names.ts'
import { hookCommand } from '../hooks/types.ts'
import type { JsonText, Path } from './json-text.ts'
import type { Launch } from './launch.ts'
import { LAYOUTS, type Layout } from './layouts.ts'

const OTHER_EVENT_SECONDS = 15
/** The most that Codex accepts. */
const END_SECONDS = 3

export interface InstalledHook {
  path: Path
  handler: JsonObject
  /** The handler with its group, where the runner has groups. */
  entry: JsonObject
}

const objectsIn = (list: unknown): [number, JsonObject][] =>
  Array.isArray(list) ? [...list.entries()].filter(([, item]) => isJsonObject(item)) : []

/** Beckon's handlers for one event, including any written by hand, beside which a call would be asked twice. */
export function findHooks(json: JsonText, runner: RunnerName, event: string): InstalledHook[] {
  const ours = hookCommand(runner)
  return objectsIn(json.get(['hooks', event]))
    .flatMap(([at, entry]): InstalledHook[] => {
      const path = ['hooks', event, at]
      if (!LAYOUTS[runner].grouped) return [{ path, handler: entry, entry }]
      const handlers = objectsIn(entry.hooks)
      return handlers.map(([index, handler]) => ({
        path: handlers.length === 1 ? path : [...path, 'hooks', index],
        handler,
        entry,
      }))
    })
    .filter(({ handler }) => ours.test(String(handler.command)))
}

function entryFor(layout: Layout, event: string, launch: Launch): JsonObject {
  const seconds = event === layout.endEvent ? END_SECONDS : OTHER_EVENT_SECONDS
  const handler = layout.gateEvents.includes(event)
    ? { command: launch.gateHook, timeout: launch.timeoutSeconds * layout.second, ...layout.failClosed }
    : { command: launch.hook, timeout: seconds * layout.second }
  return layout.grouped ? { matcher: '*', hooks: [{ type: 'command', ...handler }] } : handler
}

/** Installs the hooks, or with no `launch` removes them. */
export function setHooks(json: JsonText, runner: RunnerName, launch: Launch | null): void {
  const layout = LAYOUTS[runner]
  if (launch && runner === 'cursor' && json.get(['version']) === undefined) json.add(['version'], 1)
  for (const event of [...layout.gateEvents, ...layout.otherEvents, layout.endEvent]) {
    const found = findHooks(json, runner, event)
    const wanted = launch && entryFor(layout, event, launch)
    if (found.length === 1 && isDeepStrictEqual(found[0]?.entry, wanted)) continue
    for (const { path } of found.reverse()) json.remove(path)
    if (wanted) json.add(['hooks', event, -1], wanted)
  }
}
