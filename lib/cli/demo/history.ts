import { type Caller, createCaller } from '../../client/transport.ts'
import { createAgent } from '../../contract/agents.ts'
import { DAY_MS, DAY_SECONDS, MINUTE_MS } from '../../contract/common.ts'
import { passGate, reportOutcome } from '../../contract/gate.ts'
import { createGrant } from '../../contract/grants.ts'
import { answerRequest, approveRequest, createRequest, denyRequest } from '../../contract/request-operations.ts'
import { endSession, reportSession } from '../../contract/session-operations.ts'

export const HISTORY_DAYS = 21
/** Until then the builder asks before each test run, so the charts show what a grant saves. */
const GRANTED_DAYS_AGO = 10

const BUILD = ['git status', 'git diff', 'cat package.json', 'grep -rn TODO src', 'ls src', 'git log --oneline -5']
const UPDATE = ['cat package-lock.json', 'npm outdated', 'npm install', 'npm test', 'git commit -am "Update packages"']
const FIXES = [
  'Fix the type errors in checkout',
  'Speed up the product page',
  'Remove the old coupon code',
  'Mend the failing build',
]
const QUESTION = {
  dimension: 'information',
  topic: 'node-version',
  question: 'Which version of Node do we support?',
  options: ['20', '22', '24'],
} as const

/**
 * Plays three weeks of two agents' work through the real API, so that every page and the audit chain are genuine.
 * `clock` is the server's time, which this only moves forward.
 */
export async function playHistory(url: string, admin: Caller, clock: { time: number }): Promise<void> {
  const start = clock.time
  let calls = 0
  // Uneven, and the same each time.
  const pause = (minutes: number): void => {
    clock.time += Math.round(minutes * MINUTE_MS * (0.2 + ((calls * 0.618) % 1)))
  }
  const builder = await admin(createAgent, { body: { name: 'Build agent' } })
  const updater = await admin(createAgent, { body: { name: 'Dependency agent', level: 'auto' } })

  async function run({ key }: { key: string }, session: string, command: string, refusal?: string): Promise<void> {
    const agent = createCaller({ url, secret: key })
    const body = { call_id: `past-${++calls}`, tool: 'shell', args: { command }, cwd: '/srv/shop', session }
    const { decision, request_id: id } = await agent(passGate, { body })
    pause(4)
    if (decision === 'pending' && id) {
      await admin(refusal ? denyRequest : approveRequest, { params: { id }, body: { comment: refusal } })
      await agent(passGate, { body })
    }
    if (!refusal) await agent(reportOutcome, { body: { call_id: body.call_id, ok: true } })
  }

  async function ask({ key }: { key: string }, remember: boolean): Promise<void> {
    const body = { ...QUESTION, options: [...QUESTION.options] }
    const { id, status } = await createCaller({ url, secret: key })(createRequest, { body })
    pause(9)
    if (status === 'pending') await admin(answerRequest, { params: { id }, body: { value: '22', remember } })
  }

  /** A day's task, from its prompt to the end of its session. */
  async function work(
    { key }: { key: string },
    session: string,
    prompt: string,
    steps: () => Promise<void>,
  ): Promise<void> {
    const agent = createCaller({ url, secret: key })
    await agent(reportSession, { body: { session, prompt, branch: session, root: '/srv/shop' } })
    await steps()
    await agent(reportSession, { body: { session, state: 'finished', message: 'Done, and the tests pass.' } })
    await agent(endSession, { body: { session } })
  }

  for (let ago = HISTORY_DAYS; ago > 0; ago--) {
    clock.time = start + (HISTORY_DAYS - ago) * DAY_MS
    const today = new Date(clock.time)
    const session = (name: string): string => `${name}-${today.toISOString().slice(0, 10)}`
    if (ago === GRANTED_DAYS_AGO) {
      const body = { agent_id: builder.id, scopes: ['shell.exec:npm', 'git.commit'], ttl_seconds: 30 * DAY_SECONDS }
      await admin(createGrant, { body: { ...body, lasts: 'standing' } })
    }
    await work(updater, session('update'), 'Update the dependencies', async () => {
      for (const command of UPDATE.slice(0, ago % 2 ? 5 : 3)) await run(updater, session('update'), command)
    })
    if (today.getDay() % 6 === 0) continue
    await work(builder, session('build'), FIXES[ago % FIXES.length] ?? '', async () => {
      for (const command of [...BUILD.slice(ago % 3), 'npm test', 'git commit -am "Fix the build"'])
        await run(builder, session('build'), command)
      if (ago % 3 === 0) await ask(updater, ago < 16)
      if (ago % 4 === 1) await run(builder, session('build'), 'git push origin fixes')
      if (ago % 9 === 4) await run(builder, session('build'), 'git reset --hard origin/main', 'Keep the local commits.')
    })
  }
}
