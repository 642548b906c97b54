import type { JsonObject } from '../../contract/common.ts'
import type { RunnerName } from '../agents/names.ts'

/** A tool call as a transcript has it, under the name and with the input that the runner gives its hook. */
export interface RecordedCall {
  id: string
  session: string
  /** Where the session is working. */
  cwd: string
  name: string
  input: JsonObject
  at?: string | undefined
  branch?: string | undefined
  /** The address of the repository's remote. */
  remote?: string | undefined
}

/** A call, or word of how one ended. */
export type Recorded = { call: RecordedCall } | { ended: string; wasRefused: boolean }

/** How one coding agent keeps its history. */
export interface History {
  runner: RunnerName
  folders(): string[]
  /** Whether a line is one that only this runner writes. */
  owns(line: JsonObject): boolean
  /** A reader for one file's lines, in order. It throws for a call that makes no sense. */
  open(file: string): (line: JsonObject) => Recorded[]
}
