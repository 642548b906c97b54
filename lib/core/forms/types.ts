import type { JsonNumber } from '../../contract/json.ts'

export type Option = { value: unknown; label: string; description?: string }

export type Property = { key: string; label: string; required: boolean; field: Field }

/** `tag` is the property whose fixed value tells this branch from the others. */
export type Branch = { label: string; description?: string; tag?: string; field: Field }

export type Bounds = Partial<Record<'minimum' | 'maximum' | 'exclusiveMinimum' | 'exclusiveMaximum', JsonNumber>>
type Counted = { minItems: number; maxItems: number }

/** What only a schema's pattern can ask of a time: that it end in `Z`, or have so many digits after the second. */
export type MomentStyle = { utcOnly: boolean; fractionDigits: number }

export type Picker = 'date' | 'time' | 'datetime-local'

export type Shape =
  | { kind: 'text'; multiline: boolean; format?: string; minLength: number; maxLength: number; allowsEmpty: boolean }
  | ({ kind: 'number'; integer: boolean } & Bounds)
  /** A day, a time of day or both, with no zone. */
  | { kind: 'date'; picker: Picker }
  | ({ kind: 'moment'; format: 'date-time' | 'time' } & MomentStyle)
  | { kind: 'choice'; options: Option[]; yesNo: boolean }
  | ({ kind: 'multi-choice'; options: Option[] } & Counted)
  | { kind: 'ranked'; options: Option[]; maxItems: number }
  /** A tuple is a list with a `prefix`. Without an `item`, nothing may follow it. */
  | ({ kind: 'list'; isTuple: boolean; prefix: () => Field[]; item: () => Field | undefined } & Counted)
  /**
   * Conditions make the properties depend on the value so far; with no value, only the unconditional ones come back.
   * `extra` is the field for keys that the person names, as in a map. `namesNoKeys` is a bare `properties: {}`.
   */
  | { kind: 'object'; namesNoKeys: boolean; properties: (value?: object) => Property[]; extra: () => Field | undefined }
  /** `branches` are for the selector. `members` are the alternatives as written, for a union around this one. */
  | { kind: 'union'; branches: () => Branch[]; members: Field[] }
  /** One that `needsTick` is the person's to give. Any other is a fixed part of the answer, such as a version. */
  | { kind: 'const'; value: unknown; needsTick?: boolean }
  /** The thing was done elsewhere, and sending the form says so. */
  | { kind: 'confirm' }
  /** A value with no shape. */
  | { kind: 'json' }
  /** No value fits. */
  | { kind: 'never' }

export type Notes = {
  title?: string
  /** The name of the definition that the field refers to, which names its type rather than its use. */
  typeName?: string
  description?: string
  placeholder?: string
  examples?: unknown[]
  default?: unknown
}

/** One node of the field tree. Children are behind functions, so a recursive schema unfolds only as far as it is read. */
export type Field = Shape &
  Notes & {
    /** Null is allowed beside the shape. A choice lists null among its options instead. */
    nullable: boolean
    /** Whether a value fits, or undefined when that hangs on a pattern, which only the server runs. */
    fits: (value: unknown) => boolean | undefined
  }

export type FieldOf<K extends Field['kind']> = Extract<Field, { kind: K }>

/** A row of a list or a map. Its `id` follows it when it moves. */
export type Row = { id: number; key?: string; draft?: Draft }

/** A group that began as a default stays marked through edits, since not all that it holds is then the person's. */
type Origin = { fromDefault?: boolean }

/**
 * What the person has entered, as plain JSON. No draft means untouched, which shows the default; `unset` means cleared.
 * Keys and values from a schema appear only inside strings, so any name is safe.
 */
export type Draft =
  | { kind: 'unset' | 'null' }
  | { kind: 'text'; text: string; secret?: boolean }
  | { kind: 'number' | 'date' | 'json'; text: string }
  /** `exact` is the value as it came, kept until the person changes it. No `zone` means their own. */
  | { kind: 'moment'; local: string; zone?: string; exact?: string }
  /** Options are named by the `jsonKey` of their values. */
  | { kind: 'choice'; picked: string }
  | { kind: 'multi-choice' | 'ranked'; picked: string[] }
  | ({ kind: 'list'; rows: Row[] } & Origin)
  | ({ kind: 'object'; named: [key: string, draft: Draft][]; rows: Row[] } & Origin)
  | ({ kind: 'union'; branch: number; draft?: Draft } & Origin)

export type DraftOf<K extends Draft['kind']> = Draft & { kind: K }

/** Typed text as a value, or why it cannot be one. Neither means that nothing was given. */
export type Reading = { value?: unknown; problem?: string }
