import type { JsonObject } from '../../contract/common.ts'
import { isJsonObject, objectOf } from '../../contract/json.ts'
import type { RunnerName } from '../agents/names.ts'
import { SETUPS } from '../agents/setups.ts'
import { hookCommand } from '../hooks/types.ts'
import type { Edit } from './edits.ts'
import type { JsonText, Path } from './json-text.ts'
import type { Launch } from './launch.ts'
import type { Setup } from './setup.ts'

const OTHER_EVENT_SECONDS = 15
/** The most that Codex accepts. */
const END_SECONDS = 3
/** A session that has been idle for this long ends. */
const LISTEN_SECONDS = 12 * 60 * 60

export interface InstalledHook {
  event: string
  /** Its place in the event's list, and in its group. */
  place: [number, number]
  /** What goes when it is removed. */
  path: Path
  handler: JsonObject
  /** The handler with its group, where the runner has groups. */
  entry: JsonObject
}

export const eventsOf = (setup: Setup): string[] => [
  ...setup.gateEvents,
  ...setup.otherEvents,
  ...Object.keys(setup.listeningEvents),
  setup.endEvent,
]

const objectsIn = (list: unknown): [number, JsonObject][] =>
  Array.isArray(list) ? [...list.entries()].filter(([, item]) => isJsonObject(item)) : []

/** Beckon's handlers for one event, including any written by hand, beside which a call would be asked twice. */
export function findHooks(json: JsonText, runner: RunnerName, event: string): InstalledHook[] {
  const ours = hookCommand(runner)
  return objectsIn(json.get(['hooks', event]))
    .flatMap(([at, entry]): InstalledHook[] => {
      const path = ['hooks', event, at]
      if (!SETUPS[runner].grouped) return [{ event, place: [at, 0], path, handler: entry, entry }]
      const handlers = objectsIn(entry.hooks)
      return handlers.map(([index, handler]) => ({
        event,
        place: [at, index],
        path: handlers.length === 1 ? path : [...path, 'hooks', index],
        handler,
        entry,
      }))
    })
    .filter(({ handler }) => ours.test(String(handler.command)))
}

export const findAllHooks = (json: JsonText, runner: RunnerName): InstalledHook[] =>
  Object.keys(objectOf(json.get(['hooks']))).flatMap((event) => findHooks(json, runner, event))

export const isByConnect = ({ handler }: InstalledHook): boolean => / --connected\b/.test(String(handler.command))

function handlerFor(setup: Setup, event: string, launch: Launch): JsonObject {
  const { second, statusField, listeningEvents } = setup
  if (setup.gateEvents.includes(event)) {
    const status = statusField && { [statusField]: launch.status }
    return { command: launch.gateHook, timeout: launch.timeoutSeconds * second, ...setup.failClosed, ...status }
  }
  if (event in listeningEvents) {
    const timeout = (LISTEN_SECONDS + OTHER_EVENT_SECONDS) * second
    return { command: `${launch.hook} --listen ${LISTEN_SECONDS}`, timeout, ...listeningEvents[event] }
  }
  const seconds = event === setup.endEvent ? END_SECONDS : OTHER_EVENT_SECONDS
  return { command: launch.hook, timeout: seconds * second, ...(event === setup.backgroundEvent && { async: true }) }
}

function entryFor(setup: Setup, event: string, launch: Launch): JsonObject {
  const handler = handlerFor(setup, event, launch)
  return setup.grouped ? { matcher: '*', hooks: [{ type: 'command', ...handler }] } : handler
}

export function hookEdits(setup: Setup, file: string, launch: Launch): Edit[] {
  return [
    ...(setup.version ? [{ file, path: ['version'], value: setup.version }] : []),
    ...eventsOf(setup).map((event) => ({ file, path: ['hooks', event], item: entryFor(setup, event, launch) })),
  ]
}
