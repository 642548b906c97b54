import { z } from 'zod'
import {
  jsonValueSchema,
  LIMITS,
  namedSchema,
  nameSchema,
  pageOf,
  pageQuery,
  textSchema,
  timestampSchema,
} from './common.ts'
import { expectedField } from './expected.ts'
import { MEMBERS, operation, PEOPLE } from './operation.ts'
import { memoryKindSchema, memoryTtlSchema } from './requests.ts'

const memorySchema = z.object({
  id: z.string(),
  kind: memoryKindSchema,
  topic: z.string(),
  question: z.string().nullable(),
  value: z.unknown(),
  author: namedSchema.describe('Who last set what it says.'),
  hits: z.int().describe('How many questions it has answered.'),
  created_at: timestampSchema,
  updated_at: timestampSchema,
  expires_at: timestampSchema.nullable(),
})
export type Memory = z.infer<typeof memorySchema>

const newMemorySchema = z.strictObject({
  kind: memoryKindSchema,
  topic: nameSchema,
  question: textSchema(LIMITS.questionLength)
    .nullish()
    .describe('The question that it answers by itself. Without one, it only appears in the context.'),
  value: jsonValueSchema,
  ttl_seconds: memoryTtlSchema.nullish().describe('Counted from now; null keeps it until it is forgotten.'),
})
export type NewMemory = z.infer<typeof newMemorySchema>

const memoryChangeSchema = newMemorySchema.partial()
export type MemoryChange = z.infer<typeof memoryChangeSchema>

const memoryFilterSchema = z.object({
  kind: memoryKindSchema.optional(),
  q: z.string().max(200).optional().describe('Text to find in the topic, question or value.'),
  ...pageQuery,
})
export type MemoryFilter = z.infer<typeof memoryFilterSchema>

export const listMemories = operation({
  method: 'GET',
  path: '/memories',
  who: PEOPLE,
  summary: 'List kept answers, newest first, expired ones included',
  query: memoryFilterSchema,
  response: pageOf(memorySchema),
})

export const createMemory = operation({
  method: 'POST',
  path: '/memories',
  who: MEMBERS,
  summary: 'Keep a fact, preference or constraint',
  body: newMemorySchema,
  response: memorySchema,
  status: 201,
})

export const updateMemory = operation({
  method: 'PATCH',
  path: '/memories/:id',
  who: MEMBERS,
  summary: 'Edit a kept answer',
  body: memoryChangeSchema.extend(expectedField),
  response: memorySchema,
})

export const forgetMemory = operation({
  method: 'DELETE',
  path: '/memories/:id',
  who: MEMBERS,
  summary: 'Forget a kept answer',
  response: memorySchema,
})
