import { z } from 'zod'
import { linkTokenSchema } from './accounts.ts'
import { pageOf, pageQuery, timestampSchema } from './common.ts'
import { ANYONE, operation, PEOPLE } from './operation.ts'
import { shortNameSchema } from './people.ts'

const phoneSchema = z.object({
  id: z.string(),
  name: z.string(),
  paired_at: timestampSchema,
  expires_at: timestampSchema,
  notified: z.boolean().describe('Whether it gets push notifications.'),
  current: z.boolean().describe('Whether this call came from it.'),
})
export type Phone = z.infer<typeof phoneSchema>

export const startPairing = operation({
  method: 'POST',
  path: '/phones/link',
  who: PEOPLE,
  summary: 'Make the link that pairs a phone, once and within five minutes; it needs a browser’s sign-in',
  response: z.object({ url: z.string(), expires_at: timestampSchema }),
  status: 201,
})

export const withdrawPairing = operation({
  method: 'DELETE',
  path: '/phones/link',
  who: PEOPLE,
  summary: 'Withdraw your pairing link',
  response: z.object({}),
})

export const pairPhone = operation({
  method: 'POST',
  path: '/phones',
  who: ANYONE,
  summary: 'Sign this browser in as a phone, with a pairing link',
  body: z.strictObject({ token: linkTokenSchema, name: shortNameSchema }),
  response: phoneSchema,
  status: 201,
})

export const listPhones = operation({
  method: 'GET',
  path: '/phones',
  who: PEOPLE,
  summary: 'List your paired phones',
  query: z.object(pageQuery),
  response: pageOf(phoneSchema),
})

export const revokePhone = operation({
  method: 'POST',
  path: '/phones/:id/revoke',
  who: PEOPLE,
  summary: 'Sign one of your phones out, and stop its notifications',
  response: phoneSchema,
})
