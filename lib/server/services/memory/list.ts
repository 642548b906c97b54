import type { Page } from '../../../contract/common.ts'
import type { Memory, MemoryFilter } from '../../../contract/memory.ts'
import type { MemoryKind } from '../../../contract/requests.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import type { Context } from '../../context.ts'
import { containing } from '../../db/sql.ts'
import { newestFirst, toPage } from '../paging.ts'
import { presentMemory, unexpired, WITH_AUTHOR } from './record.ts'

export async function listMemories(ctx: Context, { kind, q, ...query }: MemoryFilter): Promise<Page<Memory>> {
  const { after, page } = newestFirst(query)
  const text = q && { ...containing(q.trim()), mode: 'insensitive' as const }
  const rows = await ctx.db.memory.findMany({
    where: { ...after, kind, ...(text ? { OR: [{ topic: text }, { question: text }, { value: text }] } : {}) },
    include: WITH_AUTHOR,
    ...page,
  })
  return toPage(rows, query.limit, presentMemory)
}

/** The unexpired answers that matter most: constraints, then those used most, then the newest. */
export async function leadingMemories(ctx: Context, take: number): Promise<{ memories: Memory[]; count: number }> {
  const where = unexpired(ctx.now())
  const first = (kind: MemoryKind | { not: MemoryKind }): Promise<Memory[]> =>
    ctx.db.memory
      .findMany({ where: { ...where, kind }, orderBy: [{ hits: 'desc' }, { id: 'desc' }], include: WITH_AUTHOR, take })
      .then((rows) => rows.map(presentMemory))
  const [constraints, others, count] = await Promise.all([
    first('constraint'),
    first({ not: 'constraint' }),
    ctx.db.memory.count({ where }),
  ])
  // Version 0.1 kept credentials too.
  const memories = [...constraints, ...others].map((each) => ({ ...each, value: maskSecrets(each.value) }))
  return { memories, count: Math.max(count, memories.length) }
}
