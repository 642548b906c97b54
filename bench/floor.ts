import pg from 'pg'
import type { Subject } from './turns.ts'

/** The least that a durable question can cost: INSERT, then UPDATE and NOTIFY, with no HTTP, auth or audit. */
export async function floorSubject(url: string): Promise<Subject & { insert(): Promise<number> }> {
  const pool = new pg.Pool({ connectionString: url, max: 10 })
  await pool.query('CREATE TABLE floor (id bigserial PRIMARY KEY, question text, answer text)')
  const listener = new pg.Client(url)
  const waiting = new Map<string, (value: string) => void>()
  listener.on('notification', ({ payload = '' }) => {
    const [id = '', value = ''] = payload.split('|')
    waiting.get(id)?.(value)
    waiting.delete(id)
  })
  await listener.connect()
  await listener.query('LISTEN floor')
  const insert = async (): Promise<number> =>
    (await pool.query('INSERT INTO floor (question) VALUES ($1) RETURNING id', ['Which region?'])).rows[0].id
  const update = `WITH row AS (UPDATE floor SET answer = $2 WHERE id = $1 RETURNING id, answer)
    SELECT pg_notify('floor', id || '|' || answer) FROM row`
  return {
    insert,
    async ask() {
      const id = await insert()
      const woken = new Promise<string>((resolve) => waiting.set(String(id), resolve)).then((resumed) => ({
        resumed,
        at: performance.now(),
      }))
      return { answer: (value) => pool.query(update, [id, value]).then(() => woken) }
    },
    close: async () => void (await Promise.all([listener.end(), pool.end()])),
  }
}
