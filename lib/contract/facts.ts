import { z } from 'zod'

const text = z.string().max(4096)

const size = z.strictObject({ files: z.int(), added: z.int(), removed: z.int() })

/** One ref that a command pushes. Null stands for what cannot be told before it runs. */
export const pushSchema = z.strictObject({
  remote: text.nullable(),
  address: text.nullish().describe('Where the remote leads, without credentials.'),
  ref: text.nullable().describe('A branch by its name, any other ref in full. `*` stands for many.'),
  default_branch: text.optional(),
  forced: z.boolean().describe('It may overwrite or delete what the remote has.'),
  commits_first: z.boolean().describe('The command makes or moves commits before it pushes.'),
  tip: text.optional().describe('The id of what is pushed, or for many refs a digest of theirs.'),
  commit_count: z.int().optional(),
  commits: z
    .array(z.strictObject({ id: text, subject: text }))
    .max(100)
    .optional()
    .describe('Newest first.'),
  size: size.optional().describe('Of `commits`.'),
  uncommitted: size.extend({ digest: text }).optional().describe('What the command would commit before it pushes.'),
})
export type Push = z.infer<typeof pushSchema>

/** What the runner's side looked up about a call. No tool that a model calls takes these. */
export const factsSchema = z.strictObject({
  pushes: z
    .array(pushSchema.extend({ step: text.describe('Which push of the command: its folder and its arguments.') }))
    .max(50)
    .optional(),
  home: text.optional().describe('The home folder.'),
  temp: text.optional().describe('The temporary folder that the environment names, if it names one.'),
  worktrees: z.array(text).max(1000).optional().describe('All of the project’s.'),
  runner_folder: text.optional().describe('Where the runner keeps its own files, if not in the usual place.'),
  names_only: z.boolean().optional().describe('This `read_file` shows the names of files, and none of their text.'),
  secrets: z.array(text).max(100).optional().describe('Secret files that a search, a glob or a link would show.'),
  scripts: z
    .record(text, z.array(z.strictObject({ folder: text, text: z.string().max(20_000) })).max(200))
    .optional()
    .describe('The package scripts that the command names.'),
  git_names: z
    .record(text, z.enum(['commit', 'path']))
    .optional()
    .describe('What git takes each doubtful name for.'),
  repos: z.record(text, text).optional().describe('For each folder, the repository that a forge’s program acts on.'),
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
  undo: z
    .strictObject({
      scopes: z
        .array(z.string().max(4200))
        .max(1000)
        .describe('The deletes and discards of this call of which the snapshot holds all that would be lost.'),
      failed: z.boolean().optional().describe('There is no snapshot, so a contained program is not low risk either.'),
      problem: z.string().max(500).optional().describe('Why there is none, or why a loss is not among `scopes`.'),
    })
    .optional()
    .describe('Present when a snapshot of the project was due before this call.'),
})
export type Facts = z.infer<typeof factsSchema>
