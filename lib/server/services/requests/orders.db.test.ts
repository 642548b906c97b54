import { afterAll, beforeAll, expect, test } from 'vitest'
import { startBeckon, type TestBeckon } from '../../testing/beckon.ts'
import { listRequests } from './list.ts'

const HISTORY = 4000

let beckon: TestBeckon
beforeAll(async () => {
  beckon = await startBeckon()
  const agent = await beckon.addAgent()
  const { id } = (await agent.post('/requests', { dimension: 'information', question: 'Which?' })).body
  await beckon.admin.post(`/requests/${id}/deny`)
  await beckon.ctx.db.$executeRaw`
    INSERT INTO requests SELECT copy.* FROM requests r, generate_series(1, ${HISTORY}::int) n, jsonb_populate_record(r, jsonb_build_object(
      'id', left(id, -4) || lpad(n::text, 4, '0'), 'urgency', n % 3,
      'expires_at', expires_at + n * interval '1 s', 'settled_at', settled_at - n * interval '1 s')) copy
    ON CONFLICT DO NOTHING`
  await beckon.ctx.db.$executeRaw`ANALYZE requests`
})
afterAll(() => beckon.close())

/** A page, and how many rows Postgres read for it. */
const readPage = (filter) =>
  beckon.ctx.db.$transaction(async (db) => {
    const read = async () =>
      (
        await db.$queryRaw`SELECT (seq_tup_read + idx_tup_fetch)::int AS n FROM pg_stat_xact_user_tables WHERE relname = 'requests'`
      )[0].n
    const before = await read()
    const page = await listRequests({ ...beckon.ctx, db }, { type: 'person', id: beckon.admin.id }, filter)
    return { ...page, read: (await read()) - before }
  })

test.each([{ order: 'triage' }, { order: 'settled', status: 'settled' }])(
  'a page of %j reads little more than itself, however deep',
  async (filter) => {
    const { next_cursor: cursor } = await readPage({ ...filter, limit: 1000 })
    for (const page of [await readPage({ ...filter, limit: 10 }), await readPage({ ...filter, limit: 10, cursor })]) {
      expect(page.items).toHaveLength(10)
      expect(page.read).toBeGreaterThanOrEqual(10)
      expect(page.read).toBeLessThan(50)
    }
  },
)
