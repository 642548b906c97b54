import pg from 'pg'
import pino from 'pino'
import { describe, expect, onTestFinished, test } from 'vitest'
import { Bus } from '../bus.ts'
import { createScratchDatabase } from '../testing/database.ts'
import { startRelay } from './relay.ts'

const PATIENT = { timeout: 20_000 }

describe.skipIf(!process.env.TEST_DATABASE_URL)('between processes', () => {
  async function scratchUrl() {
    const scratch = await createScratchDatabase()
    onTestFinished(scratch.drop)
    return scratch.url
  }

  async function startProcess(url) {
    const bus = new Bus(new AbortController().signal)
    const relay = await startRelay(url, bus, pino({ level: 'silent' }))
    onTestFinished(relay.close)
    const heard = []
    bus.listen((signal) => heard.push(signal))
    return { relay, heard }
  }

  test('every signal reaches the others, even those sent just before a shutdown', async () => {
    const url = await scratchUrl()
    const [listener, sender] = [await startProcess(url), await startProcess(url)]
    const signals = Array.from({ length: 1000 }, (_, n) => ({ topic: 'grant', id: `grt_${n}`, agent_id: 'agt_1' }))
    signals.push({ topic: 'call', id: null, agent_id: 'agt_1' }, { topic: 'delivery', id: null })
    for (const signal of signals) sender.relay.send(signal)
    await sender.relay.close()
    await expect.poll(() => listener.heard.filter(Boolean), PATIENT).toEqual(signals)
    expect(sender.heard.filter(Boolean)).toEqual([])
  })

  test('every waiter is woken when a process goes without a word', async () => {
    const url = await scratchUrl()
    const dying = new pg.Client({ connectionString: url, application_name: 'beckon-listen' })
    await dying.connect()
    const { heard } = await startProcess(url)
    await dying.end()
    await expect.poll(() => heard, PATIENT).toEqual([null])
  })

  test('after a lost connection both sides read again, and signals flow', async () => {
    const url = await scratchUrl()
    const [one, two] = [await startProcess(url), await startProcess(url)]
    await expect.poll(() => one.heard, PATIENT).toEqual([null])
    const operator = new pg.Client(url)
    await operator.connect()
    await operator.query(`SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
      WHERE datname = current_database() AND application_name = 'beckon-listen'`)
    await operator.end()
    await expect.poll(() => one.heard.length > 1 && two.heard.length > 0, PATIENT).toBe(true)
    await expect
      .poll(() => {
        one.relay.send({ topic: 'team', id: null })
        return two.heard
      }, PATIENT)
      .toContainEqual({ topic: 'team', id: null })
  })
})
