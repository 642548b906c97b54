import type { z } from 'zod'
import type { Role } from './common.ts'

export type Caller = 'nobody' | 'agent' | Role

export const ADMINS = ['admin'] as const
export const MEMBERS = ['admin', 'member'] as const
export const PEOPLE = ['admin', 'member', 'auditor'] as const
export const AGENTS = ['agent'] as const
export const AGENTS_AND_MEMBERS = [...AGENTS, ...MEMBERS] as const
export const AGENTS_AND_PEOPLE = [...AGENTS, ...PEOPLE] as const
export const ANYONE = ['nobody', ...AGENTS_AND_PEOPLE] as const

export const API_BASE = '/api/v1'
/** Where a client looks for Beckon when it is given no address. */
export const DEFAULT_URL = 'http://127.0.0.1:4680'

/** One REST operation. The router, the OpenAPI document and every client are driven by these. */
export interface Operation {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'
  /** Below `API_BASE`; `:name` marks a parameter. */
  path: string
  who: readonly Caller[]
  summary: string
  query?: z.ZodObject
  body?: z.ZodType
  /** Request headers that the operation reads, with what each is for. */
  headers?: Record<string, string>
  response: z.ZodType
  status?: 201
  /** The media types of a reply that is a stream and not JSON; `response` then describes one entry. */
  streams?: readonly string[]
}

export const operation = <const O extends Operation>(definition: O): O => definition

type ParamNames<Path> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Name | ParamNames<Tail>
    : Rest
  : never

export type Params<O extends Operation> = Record<ParamNames<O['path']>, string>
export type QueryOf<O extends Operation> = z.output<NonNullable<O['query']>>
export type BodyOf<O extends Operation> = z.output<NonNullable<O['body']>>
export type Output<O extends Operation> = z.output<O['response']>

/** What a client passes to call `O`. */
export type Input<O extends Operation> = ([ParamNames<O['path']>] extends [never] ? unknown : { params: Params<O> }) &
  (O extends { query: z.ZodType } ? { query?: z.input<O['query']> } : unknown) &
  (O extends { body: z.ZodType } ? { body: z.input<O['body']> } : unknown)
