import type { z } from 'zod'
import type { newRequestSchema, Option, Result } from '../contract/requests.ts'
import type { Schema } from './schemas.ts'

type Fields = z.input<typeof newRequestSchema>
type AuthorityField = 'scopes' | 'action' | 'grant'
type CommonFields = Omit<Fields, 'dimension' | 'schema' | 'options' | AuthorityField>

export type Question = CommonFields & { dimension?: 'information' | 'capabilities' } & (
    | { schema?: Schema; options?: never }
    | { options: readonly Option[]; schema?: never }
  )

export type ConsentRequest = CommonFields & Pick<Fields, AuthorityField>

type OptionValue<O> = O extends { value: infer Value } ? Value : O

/** A zod schema gives its output, options give their union, and neither gives text. */
export type AnswerTo<Q> = Q extends { schema: infer S }
  ? S extends z.core.$ZodType
    ? z.output<S>
    : unknown
  : Q extends { options: readonly (infer O)[] }
    ? OptionValue<O>
    : Q extends { url: string }
      ? unknown
      : string

interface Settled extends Omit<Result, 'value' | 'approved'> {
  id: string
  url: string
}

/** A no, an expiry and a cancellation are results like any other. */
export interface Unanswered extends Settled {
  status: 'denied' | 'expired' | 'cancelled'
  approved: false
  value: null
}

export type Reply<T> = (Settled & { status: 'answered'; approved: false; value: T }) | Unanswered
export type Consent = (Settled & { status: 'approved'; approved: true; value: unknown }) | Unanswered
