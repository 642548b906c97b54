import { z } from 'zod'
import { ADMINS, operation } from './operation.ts'

export const unconfirmedSchema = z.object({
  id: z.string(),
  kind: z.enum(['person', 'agent', 'token', 'channel']),
  name: z.string(),
  detail: z.string().describe('What to check it by: a person’s role and authority, or the end of a key.'),
})
export type Unconfirmed = z.infer<typeof unconfirmedSchema>

const listSchema = z.object({ items: z.array(unconfirmedSchema) })
const chosenSchema = z.strictObject({ ids: z.array(z.string()).min(1).max(20_000) })

export const listUnconfirmed = operation({
  method: 'GET',
  path: '/team/unconfirmed',
  who: ADMINS,
  summary: 'List all the people, agents, tokens and channels that a restore brought back and that do not work yet',
  response: listSchema,
})

export const confirmRestored = operation({
  method: 'POST',
  path: '/team/unconfirmed/confirm',
  who: ADMINS,
  summary: 'Let these work again. The reply lists what is left',
  body: chosenSchema,
  response: listSchema,
})

export const rejectRestored = operation({
  method: 'POST',
  path: '/team/unconfirmed/reject',
  who: ADMINS,
  summary:
    'Deactivate these people, revoke these keys and tokens, and delete these channels. The reply lists what is left',
  body: chosenSchema,
  response: listSchema,
})
