import type { JsonObject } from '../../contract/common.ts'
import { BeckonError, messageOf } from '../../contract/errors.ts'
import { stringifyJson } from '../../contract/json.ts'
import { clip } from '../../core/wording/clip.ts'
import { RUNNERS } from '../agents/index.ts'
import { RUNNER_NAMES } from '../agents/names.ts'
import { parseObject, requireText, textOf, unreadable } from '../agents/payload.ts'
import { attempt } from '../facts/real-path.ts'
import { firstDueAt, timeUntil } from './api.ts'
import { readErrand, sendOnErrand } from './errand.ts'
import { respond } from './respond.ts'
import { createHook, hookAt, placeOf, readFlags } from './settings.ts'
import type { HookReply, LastAct, Runner } from './types.ts'
import { HOOK_USAGE } from './usage.ts'
import { withdrawOwnWait } from './waits.ts'

// Every runner lets a call through when its hook crashes or is late. So every way out of here prints a reply.

/** Under the 10,000 characters at which Claude Code cuts a hook's text. */
const MAX_TEXT = 9000
/** The exit code that blocks a call in every runner. */
const BLOCK = 2
/** How long a hook that is being stopped takes to withdraw its request. */
const WITHDRAW_MS = 1000

/** In any runner, since one may have been given another's hook. */
const isBeforeCall = (event: string): boolean => Object.values(RUNNERS).some(({ beforeCall }) => beforeCall.test(event))

function readInput(): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    setTimeout(() => reject(unreadable('it did not end in time')), timeUntil(firstDueAt())).unref()
    process.stdin.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', reject)
    process.stdin.on('end', () => resolve(Buffer.concat(chunks).toString()))
  })
}

function explain(runner: Runner, error: unknown): string {
  const message = messageOf(error)
  if (!(error instanceof BeckonError && error.code === 'unavailable')) return message
  return `${message} The user can start it with "beckon up", or disconnect with "beckon connect ${runner.name} --remove".`
}

function shortened(reply: HookReply): HookReply {
  if (reply.type === 'deny') return { ...reply, reason: clip(reply.reason, MAX_TEXT) }
  return 'note' in reply && reply.note ? { ...reply, note: clip(reply.note, MAX_TEXT) } : reply
}

function run(named: Runner, words: string[]): void {
  let runner = named
  let eventName = runner.gateEvent
  let replied = false
  let payload: JsonObject = {}
  let stopped: Error | undefined
  function finish(reply: HookReply | LastAct): void {
    if (replied) return
    replied = true
    if (reply.type === 'wake') process.stderr.write(reply.text, () => process.exit(BLOCK))
    else if (reply.type === 'errand') sendOnErrand(reply.errand, payload, () => process.exit(0))
    else print(reply)
  }
  function print(reply: HookReply): void {
    const output = runner.write(eventName, shortened(reply))
    if (output === null) process.exit(0)
    process.stdout.write(`${stringifyJson(output)}\n`, (error) => process.exit(error ? BLOCK : 0))
  }
  function fail(error: unknown): void {
    const why = explain(runner, error)
    console.error(`beckon: ${why}`)
    if (isBeforeCall(eventName))
      finish({ type: 'deny', reason: `${why} When in doubt, or down, the gate says no. Tell the user.` })
    else if (/^SessionStart$/i.test(eventName))
      finish({ type: 'context', text: `${why} Tool calls will be denied meanwhile.` })
    else finish({ type: 'silent' })
  }
  async function answer(): Promise<HookReply | LastAct> {
    const input = await readInput()
    const parsed = attempt(() => parseObject(input, 'it'))
    runner = (parsed && named.sender?.(parsed)) ?? named
    eventName = textOf(parsed?.hook_event_name) ?? eventName
    const flags = readFlags(words)
    // Before anything is refused: where Beckon is not connected, the runner behaves as it did.
    const place = flags.connected ? placeOf(runner, parsed ?? {}) : undefined
    if (place === null) return { type: 'silent' }
    payload = parsed ?? parseObject(input, 'it')
    const event = readErrand(payload) ?? runner.read(requireText(payload, 'hook_event_name'), payload)
    if (event)
      return respond(place ? await hookAt(place, runner, flags, event) : createHook(runner, flags, payload), event)
    if (isBeforeCall(eventName)) throw unreadable(`${eventName} is no event of ${runner.name}`)
    return { type: 'silent' }
  }
  process.on('uncaughtException', fail)
  function stop(): void {
    stopped = new Error('The hook was stopped before Beckon had decided.')
    const end = (): void => fail(stopped)
    setTimeout(end, WITHDRAW_MS)
    withdrawOwnWait().then(end, end)
  }
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, stop)
  answer().then((reply) => stopped ?? finish(reply), fail)
}

const [name, ...words] = process.argv.slice(3)
const runner = Object.values(RUNNERS).find((each) => each.name === name)
if ([name, ...words].some((word) => word === '--help' || word === '-h')) process.stdout.write(HOOK_USAGE)
else if (runner) run(runner, words)
else {
  console.error(`beckon: Name the runner: beckon hook ${RUNNER_NAMES.join('|')}.`)
  process.exitCode = BLOCK
}
