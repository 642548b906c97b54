import * as operations from '../../../contract/memory.ts'
import { createMemory, forgetMemory, updateMemory } from '../../services/memory/edit.ts'
import { listMemories } from '../../services/memory/list.ts'
import { type Route, route } from '../route.ts'

export const memoryRoutes: Route[] = [
  route(operations.listMemories, ({ ctx, query }) => listMemories(ctx, query)),
  route(operations.createMemory, ({ ctx, actor, body }) => createMemory(ctx, actor, body)),
  route(operations.updateMemory, ({ ctx, actor, params, body }) => updateMemory(ctx, actor, params.id, body)),
  route(operations.forgetMemory, ({ ctx, actor, params }) => forgetMemory(ctx, actor, params.id)),
]
