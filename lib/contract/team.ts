import { z } from 'zod'
import { DAY_SECONDS, nameSchema, pageOf, pageQuery, riskSchema, scopesSchema, timestampSchema } from './common.ts'
import { expectedField } from './expected.ts'
import { ADMINS, MEMBERS, operation, PEOPLE } from './operation.ts'

export const teamSchema = z.strictObject({
  paused: z.boolean().describe('While true, every agent is denied everything.'),
  paused_by_admin: z.boolean().describe('Whether only an admin can resume them. It is ignored in a change.'),
  two_person_scopes: scopesSchema.describe('Scopes that two different people must approve.'),
  trusted_servers: z.array(nameSchema).max(200).describe('MCP servers whose annotations may lower risk.'),
  passkey_required: z.boolean().describe('Whether everyone approves high risk only with a passkey.'),
  escalate_after_seconds: z
    .int()
    .min(1)
    .max(30 * DAY_SECONDS)
    .describe('How long a request waits unanswered before it moves on.'),
  retention_days: z
    .int()
    .min(1)
    .max(36_500)
    .nullable()
    .describe('After so many days, settled requests and calls are erased. Null keeps them for ever.'),
})
export type Team = z.infer<typeof teamSchema>

export const getTeam = operation({
  method: 'GET',
  path: '/team',
  who: PEOPLE,
  summary: 'Read the team’s settings',
  response: teamSchema,
})

export const updateTeam = operation({
  method: 'PATCH',
  path: '/team',
  who: MEMBERS,
  summary: 'Pause or resume all agents; as an admin, change the other settings',
  body: teamSchema.partial().extend(expectedField),
  response: teamSchema,
})

export const newToolRuleSchema = z.strictObject({
  tool: nameSchema.describe('A tool’s name at the gate or in its runner, or a pattern with `*`.'),
  required_authority: scopesSchema
    .default([])
    .describe('A resource may come from an argument: `filesystem.write:{path}`.'),
  risk_level: riskSchema.nullable().default(null),
  forbid: z.boolean().default(false),
  approvals: z.literal([1, 2]).default(1).describe('2 requires two different people.'),
})
export type NewToolRule = z.infer<typeof newToolRuleSchema>

export const toolRuleSchema = z.object({
  id: z.string(),
  ...newToolRuleSchema.shape,
  problem: z.string().optional().describe('Why a stored rule does not do what it seems to, and what to write.'),
  created_at: timestampSchema,
})
export type ToolRule = z.infer<typeof toolRuleSchema>

export const listToolRules = operation({
  method: 'GET',
  path: '/tool-rules',
  who: PEOPLE,
  summary: 'List tool rules',
  query: z.object(pageQuery),
  response: pageOf(toolRuleSchema),
})

export const createToolRule = operation({
  method: 'POST',
  path: '/tool-rules',
  who: ADMINS,
  summary: 'Add a tool rule',
  body: newToolRuleSchema,
  response: toolRuleSchema,
  status: 201,
})

export const replaceToolRule = operation({
  method: 'PUT',
  path: '/tool-rules/:id',
  who: ADMINS,
  summary: 'Replace a tool rule',
  body: newToolRuleSchema.extend(expectedField),
  response: toolRuleSchema,
})

export const deleteToolRule = operation({
  method: 'DELETE',
  path: '/tool-rules/:id',
  who: ADMINS,
  summary: 'Delete a tool rule',
  response: toolRuleSchema,
})
