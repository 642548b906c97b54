import { createHash } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { scratchDir, spawnCli } from '../e2e/fixtures/cli.ts'
import type { Team } from '../e2e/fixtures/team.ts'
import type { Page } from '../lib/contract/common.ts'
import { QUESTION } from './beckon.ts'
import { fillHistory } from './fill.ts'
import { call } from './http.ts'
import { median, peakMemory, round } from './measure.ts'

const SMALL = 1000
const PENDING = 50
const SAMPLES = 50
const RARE = createHash('md5').update('500').digest('hex').slice(0, 8)

/** Each page with the number of rows that it must return. */
const pages = (agentId: string): Record<string, [path: string, rows: number]> => ({
  inbox: ['/requests?status=pending&order=triage&for=me&snoozed=hide', PENDING],
  history: ['/requests?status=settled', 50],
  history_filtered: ['/requests?status=settled&dimension=authority', 0],
  search_common: ['/requests?q=region', 50],
  search_rare: [`/requests?q=${RARE}`, 1],
  search_absent: ['/requests?q=kubernetes', 0],
  audit: ['/audit', 50],
  audit_search_common: ['/audit?q=region', 50],
  audit_search_rare: [`/audit?q=${RARE}`, 1],
  audit_search_absent: ['/audit?q=kubernetes', 0],
  audit_filtered: [`/audit?agent_id=${agentId}&decision=answered`, 50],
})

interface Filled extends Team {
  agentId: string
}

async function timePage({ server, admin, agentId }: Filled, name: string): Promise<number> {
  const [path = '', rows] = pages(agentId)[name] ?? []
  const start = performance.now()
  const { items } = await call<Page<unknown>>(server.url, admin.token, path)
  if (items.length !== rows) throw new Error(`${path} gave ${items.length} rows, not ${rows}.`)
  return performance.now() - start
}

/** The two servers take turns, so that whatever else the machine does weighs on both alike. */
async function comparePage(small: Filled, large: Filled, name: string): Promise<object> {
  const turns: [number, number][] = []
  while (turns.length < 2 * SAMPLES) turns.push([await timePage(small, name), await timePage(large, name)])
  const [few = 0, many = 0] = [0, 1].map((side) => median(turns.slice(SAMPLES).map((turn) => turn[side] ?? 0)))
  return { small_p50_ms: round(few), large_p50_ms: round(many), ratio: round(many / few) }
}

async function timeExport({ server, admin }: Team): Promise<object> {
  const folder = scratchDir()
  const [trail, keys] = [join(folder, 'trail.jsonl'), join(folder, 'jwks.json')]
  await writeFile(keys, await (await fetch(`${server.url}/.well-known/jwks.json`)).text())
  const start = performance.now()
  const headers = { authorization: `Bearer ${admin.token}` }
  const { body } = await fetch(`${server.url}/api/v1/audit/export?format=jsonl`, { headers })
  const server_peak_mb = await peakMemory(server.process.child.pid, pipeline(body ?? [], createWriteStream(trail)))
  const exported = performance.now()
  const verify = spawnCli(['verify', trail, '--jwks', keys])
  const verify_peak_mb = await peakMemory(verify.child.pid, verify.exited)
  const { code, stderr } = await verify.exited
  if (code !== 0) throw new Error(`The export does not verify: ${stderr}`)
  const seconds = {
    export_seconds: round((exported - start) / 1000),
    verify_seconds: round((performance.now() - exported) / 1000),
  }
  await rm(trail)
  return { ...seconds, server_peak_mb, verify_peak_mb }
}

async function fill(team: Team, rows: number): Promise<Filled> {
  const agent = await team.addAgent()
  const { id } = (await agent.post('/requests', QUESTION)).body
  await team.admin.post(`/requests/${id}/answer`, { value: 'eu' })
  for (let n = 0; n < PENDING; n++) await agent.post('/requests', QUESTION)
  await team.server.stop('SIGTERM')
  await fillHistory(team.server, id, rows)
  await team.server.start()
  return { ...team, agentId: agent.id }
}

/** Pages, export and verification on one Beckon with 1,000 rows of history, and on another with `rows`. */
export async function measureHistory(first: Team, second: Team, rows: number): Promise<object> {
  const large = await fill(second, rows)
  const small = await fill(first, SMALL)
  const figures: Record<string, unknown> = { rows }
  for (const name of Object.keys(pages(''))) figures[name] = await comparePage(small, large, name)
  return { ...figures, export_small: await timeExport(small), export_large: await timeExport(large) }
}
