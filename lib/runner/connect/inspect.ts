import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { JsonObject } from '../../contract/common.ts'
import { SETUPS } from '../agents/setups.ts'
import { repositoriesAround } from '../facts/repository.ts'
import type { Link } from '../projects.ts'
import { withFile } from './files.ts'
import { eventsOf, findHooks, type InstalledHook } from './hook-settings.ts'
import { JsonText } from './json-text.ts'
import { hooksTurnedOff } from './off-switch.ts'
import type { Check } from './remarks.ts'

const SPARE_SECONDS = 10

const isInTime = ({ command, timeout }: JsonObject, second: number): boolean =>
  Number(timeout) / second >= Number(/--wait[ =](\d+)/.exec(String(command))?.[1]) + SPARE_SECONDS

function settingsProblem({ runner }: Link, json: JsonText, { handler, entry }: InstalledHook): string | null {
  const { second, byteOrderMark } = SETUPS[runner]
  const again = `Run "beckon connect ${runner}" again.`
  if (!byteOrderMark && json.text.startsWith('\uFEFF')) return `A byte order mark hides the file. ${again}`
  if (!/^(?:\.?\*)?$/.test(String(entry.matcher ?? '')) || handler.if) return `It sees only some tools. ${again}`
  if (handler.async) return `It runs in the background, where it cannot block. ${again}`
  return isInTime(handler, second)
    ? null
    : `The runner could give up on it while it waits, and let the call through. ${again}`
}

/** What `beckon connect` would add to the hooks that are there. */
function missingHooks({ runner }: Link, json: JsonText): string | null {
  const { gateEvents, failClosed, second } = SETUPS[runner]
  const lacks = eventsOf(SETUPS[runner]).flatMap((event) => {
    const handler = findHooks(json, runner, event)[0]?.handler
    if (!handler) return `a hook for ${event}`
    if (!gateEvents.includes(event)) return []
    const switches = Object.entries(failClosed)
      .filter(([name, value]) => handler[name] !== value)
      .map(([name, value]) => `"${name}": ${JSON.stringify(value)} on ${event}`)
    return isInTime(handler, second) ? switches : [...switches, `time to wait on ${event}`]
  })
  return lacks.length > 0 ? `It lacks ${lacks.join(', ')}. Run "beckon connect ${runner}" again.` : null
}

/** Version 0.1's hook is in one folder's settings, and a runner that starts elsewhere may not read them. */
function reachProblem({ runner, root, created }: Link, folder: string | undefined): string | null {
  if (!created || folder === undefined || folder === root) return null
  return `Version 0.1 put it in ${root}, which may not cover this folder. Run "beckon connect ${runner}" again.`
}

/**
 * What the settings say of a connection, with the command that they run before a call. Without a `folder` in which the
 * runner would start, only files are read.
 */
export async function inspectSettings(link: Link, folder?: string): Promise<{ checks: Check[]; command?: string }> {
  const { runner, root, created } = link
  const setup = SETUPS[runner]
  const [own] = setup.projectFiles
  const read = (file: string): JsonText => withFile(file, (text) => new JsonText(text ?? '', setup))
  const file = created && root ? join(root, own) : setup.userFiles().hooks
  const json = read(file)
  const [hook, ...more] = findHooks(json, runner, setup.gateEvents[0])
  const name = `The hook in ${file} sees every tool call`
  if (!hook) return { checks: [{ name, problem: `It is not there. Run "beckon connect ${runner}".` }] }

  const names = eventsOf(setup)
    .flatMap((event) => findHooks(json, runner, event))
    .map(({ handler }) => handler.name || handler.command)
  const [around] = folder ? repositoriesAround(folder) : []
  const places = [...new Set([folder, around?.worktree, root])].flatMap((place) => place ?? [])
  const off = (places.length > 0 ? places : [undefined])
    .map((place) => hooksTurnedOff(runner, place, names))
    .find(Boolean)
  const holdsHook = (other: string): boolean =>
    other !== file && existsSync(other) && findHooks(read(other), runner, setup.gateEvents[0]).length > 0
  const second =
    more.length > 0 ? file : places.map((place) => join(place, own)).find((other) => !created && holdsHook(other))
  const checks = [
    { name, problem: off ?? reachProblem(link, folder) ?? settingsProblem(link, json, hook) },
    { name: 'It has every event and switch that Beckon uses', problem: missingHooks(link, json) },
    { name: `${setup.title} trusts it`, problem: (await setup.distrust?.(file, folder)) ?? null },
    { name: 'It runs once for a call', problem: second ? `${second} has a second one. Take that out.` : null },
  ]
  return { checks, command: String(hook.handler.command) }
}
