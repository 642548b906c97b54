import { z } from 'zod'

/** What the runner's side looked up about a call. No tool that a model calls takes these. */
export const factsSchema = z.strictObject({
  contained: z
    .boolean()
    .optional()
    .describe('The settings in force demand a sandbox, fail without one, and exempt nothing of this call.'),
})
export type Facts = z.infer<typeof factsSchema>
