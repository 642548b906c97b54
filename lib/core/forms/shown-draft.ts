import { jsonKey } from '../json-schema/json.ts'
import { isConsent } from './consent.ts'
import { controlDraft, UNSET } from './to-draft.ts'
import type { Draft, Field } from './types.ts'

const MOST_BLANK_ROWS = 20

/** What a field holds once it exists but has nothing entered: an open group, an empty list, the order as given. */
export function blankDraft(field: Field): Draft {
  switch (field.kind) {
    case 'object':
      return { kind: 'object', named: [], rows: [] }
    case 'list': {
      const length = Math.max(field.prefix().length, field.item() ? Math.min(field.minItems, MOST_BLANK_ROWS) : 0)
      return { kind: 'list', rows: Array.from({ length }, (_, id) => ({ id })) }
    }
    case 'multi-choice':
    case 'ranked':
      return { kind: field.kind, picked: [] }
    case 'const':
      return { kind: 'choice', picked: jsonKey(field.value) }
    default:
      return UNSET
  }
}

/** A draft can outlive its field, when a condition or another branch puts a different one under the same name. */
function belongs(field: Field, draft: Draft): boolean {
  if (draft.kind === 'unset' || draft.kind === 'json') return true
  if (draft.kind === 'null') return field.nullable
  if (field.kind === 'const') return draft.kind === 'choice' && draft.picked === jsonKey(field.value)
  return draft.kind === field.kind
}

/** On an optional field these defaults look like no answer, so they are none. */
const looksUnanswered = (value: unknown): boolean => ['null', '[]', '{}'].includes(JSON.stringify(value))

/** A required field shows even a default that does not fit, as a start. On an optional one it would only be in the way. */
const takesDefault = (field: Field, required: boolean): boolean =>
  field.default !== undefined && (required || (!looksUnanswered(field.default) && field.fits(field.default) !== false))

export const isFromDefault = (draft: Draft): boolean => 'fromDefault' in draft && draft.fromDefault === true

/** The draft that a field shows: the person's, else its default, else a blank one if it must be there. */
export function shownDraft(field: Field, draft: Draft | undefined, required: boolean, mayOpen: boolean): Draft {
  const given = draft && belongs(field, draft) ? draft : undefined
  if (given && given.kind !== 'unset') return given
  const isGroup = field.kind === 'object' || field.kind === 'list' || field.kind === 'union'
  if (isGroup && !mayOpen) return UNSET
  if (!given && takesDefault(field, required)) {
    const preset = controlDraft(field, field.default, {})
    if (preset) return 'rows' in preset || preset.kind === 'union' ? { ...preset, fromDefault: true } : preset
  }
  // A group that may also be null waits to be asked for, which is what lets a recursive one end.
  return required && !field.nullable && !isConsent(field) ? blankDraft(field) : UNSET
}
