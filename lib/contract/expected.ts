import { type JsonObject, jsonObjectSchema } from './common.ts'

export type Expected = JsonObject | undefined

/** Part of the body of each operation that edits something, which keeps one writer from undoing another's change. */
export const expectedField = {
  expected: jsonObjectSchema
    .optional()
    .describe('Fields as you last read them. If one now has another value, nothing changes and the reply is a 409.'),
}
