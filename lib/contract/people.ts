import { z } from 'zod'
import { nameSchema, pageOf, pageQuery, roleSchema, scopesSchema, timestampSchema } from './common.ts'
import { expectedField } from './expected.ts'
import { MEMBERS, operation, PEOPLE } from './operation.ts'

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email('Must be an email address, such as name@example.com.'))
export const shortNameSchema = z
  .string()
  .trim()
  .min(1, 'Must not be blank.')
  .max(200)
  .regex(/^\P{Cc}*$/u, 'Must be one line of text.')

const topicsSchema = z
  .array(z.strictObject({ topic: nameSchema, description: z.string().max(1000).default('') }))
  .max(100)
export type Topics = z.infer<typeof topicsSchema>

const profileSchema = z.strictObject({
  capabilities: topicsSchema.describe('Judgement that this person is better at.'),
  information: topicsSchema.describe('What only this person knows.'),
  authority: scopesSchema.describe('The scopes that this person may grant. Only an admin changes them.'),
})
export type Profile = z.infer<typeof profileSchema>

const awaySchema = z.object({
  until: timestampSchema,
  stand_in_id: z.string(),
  scopes: scopesSchema.describe('The part of their authority that the stand-in holds meanwhile.'),
})

export const personSchema = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string(),
  role: roleSchema,
  active: z.boolean(),
  unconfirmed: z.boolean().describe('Came back with a restore, and cannot sign in until an admin confirms them.'),
  ...profileSchema.shape,
  away: awaySchema.nullable(),
  created_at: timestampSchema,
})
export type Person = z.infer<typeof personSchema>

export const listPeople = operation({
  method: 'GET',
  path: '/people',
  who: PEOPLE,
  summary: 'List people and their profiles',
  query: z.object(pageQuery),
  response: pageOf(personSchema),
})

export const getPerson = operation({
  method: 'GET',
  path: '/people/:id',
  who: PEOPLE,
  summary: 'Read a person; `me` works as an id',
  response: personSchema,
})

export const putProfile = operation({
  method: 'PUT',
  path: '/people/:id/profile',
  who: MEMBERS,
  summary: 'Replace the given parts of a profile',
  body: profileSchema.partial().extend(expectedField),
  response: personSchema,
})

export const updatePerson = operation({
  method: 'PATCH',
  path: '/people/:id',
  who: MEMBERS,
  summary: 'Change your name; as an admin, change anyone’s name or role, or deactivate them, which stops their agents',
  body: z
    .strictObject({
      name: shortNameSchema,
      role: roleSchema,
      active: z.boolean(),
      hand_agents_to: z
        .string()
        .describe(
          'With `active: false` or `role: auditor`: the id of their agents’ new owner. Without it, those agents stop.',
        ),
      ...expectedField,
    })
    .partial(),
  response: personSchema,
})

export const setAway = operation({
  method: 'PUT',
  path: '/people/:id/away',
  who: MEMBERS,
  summary: 'Name a stand-in until a time; without `scopes`, for all of the person’s authority',
  body: z.strictObject({ ...awaySchema.shape, ...expectedField }).partial({ scopes: true }),
  response: personSchema,
})

export const endAway = operation({
  method: 'DELETE',
  path: '/people/:id/away',
  who: MEMBERS,
  summary: 'Come back, which ends the stand-in’s authority',
  response: personSchema,
})
