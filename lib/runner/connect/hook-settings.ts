import { isDeepStrictEqual } from 'node:util'
import type { JsonObject } from '../../contract/common.ts'
import { isJsonObject } from '../../contract/json.ts'
import { SETUPS } from '../agents/index.ts'
import type { RunnerName } from '../agents/names.ts'
import { hookCommand } from '../hooks/types.ts'
import type { JsonText, Path } from './json-text.ts'
import type { Launch } from './launch.ts'
import type { Setup } from './setup.ts'

const OTHER_EVENT_SECONDS = 15
/** The most that Codex accepts. */
const END_SECONDS = 3

export interface InstalledHook {
  path: Path
  handler: JsonObject
  /** The handler with its group, where the runner has groups. */
  entry: JsonObject
}

export const eventsOf = (setup: Setup): string[] => [...setup.gateEvents, ...setup.otherEvents, setup.endEvent]

const objectsIn = (list: unknown): [number, JsonObject][] =>
  Array.isArray(list) ? [...list.entries()].filter(([, item]) => isJsonObject(item)) : []

/** Beckon's handlers for one event, including any written by hand, beside which a call would be asked twice. */
export function findHooks(json: JsonText, runner: RunnerName, event: string): InstalledHook[] {
  const ours = hookCommand(runner)
  return objectsIn(json.get(['hooks', event]))
    .flatMap(([at, entry]): InstalledHook[] => {
      const path = ['hooks', event, at]
      if (!SETUPS[runner].grouped) return [{ path, handler: entry, entry }]
      const handlers = objectsIn(entry.hooks)
      return handlers.map(([index, handler]) => ({
        path: handlers.length === 1 ? path : [...path, 'hooks', index],
        handler,
        entry,
      }))
    })
    .filter(({ handler }) => ours.test(String(handler.command)))
}

function entryFor(setup: Setup, event: string, launch: Launch): JsonObject {
  const seconds = event === setup.endEvent ? END_SECONDS : OTHER_EVENT_SECONDS
  const handler = setup.gateEvents.includes(event)
    ? { command: launch.gateHook, timeout: launch.timeoutSeconds * setup.second, ...setup.failClosed }
    : { command: launch.hook, timeout: seconds * setup.second }
  return setup.grouped ? { matcher: '*', hooks: [{ type: 'command', ...handler }] } : handler
}

/** Installs the hooks, or with no `launch` removes them. */
export function setHooks(json: JsonText, runner: RunnerName, launch: Launch | null): void {
  const setup = SETUPS[runner]
  if (launch && setup.version && json.get(['version']) === undefined) json.add(['version'], setup.version)
  for (const event of eventsOf(setup)) {
    const found = findHooks(json, runner, event)
    const wanted = launch && entryFor(setup, event, launch)
    if (found.length === 1 && isDeepStrictEqual(found[0]?.entry, wanted)) continue
    for (const { path } of found.reverse()) json.remove(path)
    if (wanted) json.add(['hooks', event, -1], wanted)
  }
}
