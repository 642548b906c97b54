import { createHmac } from 'node:crypto'
import type { Context } from '../../context.ts'
import { newSecret } from '../../secrets.ts'

/** Stands in for the key of an unknown agent, so that the reply does not tell which agents there are. */
const NO_KEY = newSecret('').hash

export async function proveIdentity(ctx: Context, agentId: string, nonce: string): Promise<{ proof: string }> {
  const [agent] = await ctx.sql.prepared<{ key_hash: string | null }>`SELECT key_hash FROM agents WHERE id = ${agentId}`
  const key = agent?.key_hash ?? NO_KEY + agentId
  return { proof: createHmac('sha256', key).update(nonce).digest('hex') }
}
