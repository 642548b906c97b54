import { z } from 'zod'

/** What the runner's side looked up about a call. No tool that a model calls takes these. */
export const factsSchema = z.strictObject({
  contained: z
    .boolean()
    .optional()
    .describe('The settings in force demand a sandbox, fail without one, and exempt nothing of this call.'),
  exit: z
    .strictObject({
      hooks: z.array(z.string().max(4096)).max(100).optional().describe('The repository’s hooks that it would run.'),
      doubt: z.string().max(5000).optional().describe('Why else it might run something that was written inside.'),
    })
    .optional()
    .describe(
      'For a command that declares `sandbox.leave`. Only with this, and empty, can it leave without that scope.',
    ),
})
export type Facts = z.infer<typeof factsSchema>
