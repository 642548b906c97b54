import type { JsonObject, Risk } from '../../contract/common.ts'
import type { Outcome } from '../../contract/gate.ts'
import type { RunnerName } from '../agents/names.ts'

/** Matches a command line that starts the hook for `runner`. */
export const hookCommand = (runner: RunnerName): RegExp => new RegExp(`beckon[\\w.-]*['"]? hook ${runner}\\b`)

/** A runner's tool call in the gate's terms. */
export interface Mapped {
  tool: string
  args: JsonObject
  /** The folder that the tool itself names, perhaps relative. */
  folder?: string | undefined
  /** What the call needs beyond what `args` show. */
  scopes?: string[]
  /** What it touches beyond what `args` show. */
  paths?: string[]
  /** The least risk that it has. */
  risk?: Risk
  /** Whether `args` show only a part of what is written. */
  isExcerpt?: boolean
  /** The runner's own input for a person's edit of `args`; null when the tool cannot express it. */
  restore(args: JsonObject): JsonObject | null
}

export interface ToolUse {
  session: string
  cwd: string
  /** Some runners give a call no id. */
  id: string | undefined
  name: string
  input: JsonObject
  /** The id of the call that this one is a step of. */
  parent?: string | undefined
  /** Its files are on another machine, of which links on this one say nothing. */
  isRemote?: boolean
  /** It belongs to an MCP server that is known not to be Beckon's. */
  isForeign?: boolean
}

export type Ending = Pick<Outcome, 'ok' | 'error' | 'interrupted'>

export type HookEvent =
  | { type: 'start' | 'end'; session: string }
  /** `again`: the runner may have put this very call to the hook already, under another event. */
  | { type: 'call'; use: ToolUse; again?: boolean }
  /** A call that is only being looked at, and will not run. */
  | { type: 'review'; use: ToolUse }
  /** Nothing is to be decided or recorded. */
  | { type: 'none' }
  /** The runner is about to prompt its own user. */
  | { type: 'prompt'; use: ToolUse }
  | { type: 'outcome'; use: ToolUse; ending: Ending }

export type Verdict =
  | { type: 'deny'; reason: string }
  /** `pass` leaves the runner's own rules alone; `allow` also spares its prompt. */
  | { type: 'pass' | 'allow'; input?: JsonObject | undefined; note?: string | undefined }

export type Reply = Verdict | { type: 'context'; text: string } | { type: 'silent' }

/** All that is particular to one coding agent. */
export interface Runner {
  name: RunnerName
  /** Inside the time that the runner gives a hook by default. */
  waitSeconds: number
  /** The event before a tool call. A denial takes its form when the input cannot be read. */
  gateEvent: string
  /** Whether later events need to be told what the gate said. */
  keepsTickets: boolean
  /** Whether the model can be given a note on an allowed call only after it. */
  notesFollow?: boolean
  /** The tools that only keep the runner's own books. */
  bookkeeping: RegExp
  /** What precedes the names of Beckon's own MCP tools. */
  ownToolPrefix: string | undefined
  /** The tool whose questions go to the inbox. */
  questionTool?: string
  /** The tool that loads a skill, which waits for the skill's before-start blocks. */
  skillTool?: string
  /** Null for an event that the hook has no part in. */
  read(event: string, payload: JsonObject): HookEvent | null
  map(use: ToolUse): Mapped
  /** Null prints nothing. */
  write(event: string, reply: Reply): JsonObject | null
}
