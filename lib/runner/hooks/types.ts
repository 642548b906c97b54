import type { JsonObject, Risk } from '../../contract/common.ts'
import type { Outcome } from '../../contract/gate.ts'
import type { Search } from '../../core/shell/questions.ts'
import type { Names, RunnerName } from '../agents/names.ts'
import type { Project } from '../projects.ts'
import type { Policy } from '../sandbox/policy.ts'
import type { HookApi } from './api.ts'
import type { RunnerProcess } from './runner-process.ts'
import type { Errand } from './turns.ts'
import type { Wait } from './waits.ts'

/** Matches a command line that starts the hook for `runner`. */
export const hookCommand = (runner: RunnerName): RegExp => new RegExp(`beckon[\\w.-]*['"]? hook ${runner}\\b`)

/** A runner's tool call in the gate's terms. */
export interface MappedCall {
  tool: string
  args: JsonObject
  /** The folder that the tool itself names, perhaps relative. */
  folder?: string | undefined
  /** What the call needs beyond what `args` show. */
  scopes?: string[]
  /** What it touches beyond what `args` show. */
  paths?: string[]
  /** What a search shows of the files under its path. */
  shows?: 'names' | Search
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
  /** The hook can no longer change it. */
  isFinal?: boolean
  /** The session may only plan, so the runner's own prompt has to stay. */
  isPlanning?: boolean
  /** For the model, about an earlier call after which the runner ran no hook. */
  advice?: string
  /** The person has told the runner to refuse whatever its own rules do not allow. */
  neverAsks?: boolean
  /** The runner's record of the session. */
  transcript?: string | undefined
}

export type CallOutcome = Pick<Outcome, 'ok' | 'error' | 'interrupted'>

export interface TurnStart {
  type: 'turn'
  session: string
  cwd: string
  /** What the person typed. None if something else began the turn. */
  prompt: string | undefined
}

export interface TurnEnd {
  type: 'finish'
  session: string
  cwd: string
  /** None where an earlier event gave it. */
  message: string | undefined
  /** `message` begins with that of the turn before, if this one continued it. */
  accumulates?: boolean
  /** Whether the runner takes a next instruction from this event. */
  takes: boolean
  /** What an interrupted runner no longer waits for. */
  abandons?: Wait['kind'][]
}

export type HookEvent =
  | TurnStart
  | TurnEnd
  /** What the model said, or a prompt that only the terminal can answer. */
  | { type: 'said' | 'stuck'; session: string; text: string }
  | { type: 'errand'; errand: Errand }
  | { type: 'start' | 'end'; session: string }
  /** `again`: the runner may have put this very call to the hook already, under another event. */
  | { type: 'call'; use: ToolUse; again?: boolean }
  /** A call that is only being looked at, and will not run. */
  | { type: 'review'; use: ToolUse }
  /** Nothing is to be decided or recorded. */
  | { type: 'none' }
  /** The runner is about to prompt its own user. `unforeseen` is what to gate, unless the call was allowed to leave.
   * `isOwnRule`: nothing that the gate said answers it. */
  | { type: 'prompt'; use: ToolUse; unforeseen?: ToolUse | undefined; isOwnRule?: boolean }
  | { type: 'outcome'; use: ToolUse; outcome: CallOutcome; output?: unknown }

export type CallReply =
  | { type: 'deny'; reason: string }
  /** `pass` leaves the runner's own rules alone; `allow` also spares its prompt. */
  | { type: 'pass' | 'allow'; input?: JsonObject | undefined; note?: string | undefined }

export type HookReply =
  | CallReply
  | { type: 'context'; text: string }
  /** The next instruction, in place of the end of a turn. */
  | { type: 'continue'; text: string }
  | { type: 'silent' }

/** What the hook's process does in place of printing a reply. */
export type LastAct = { type: 'wake'; text: string } | { type: 'errand'; errand: Errand }

/** What each step of the hook works with. */
export interface Hook {
  runner: Runner
  /** None for a hook that was installed by hand, with `BECKON_KEY`. */
  project: Project | undefined
  /** The worktree that the session started in. A runner's `cwd` follows its commands, and may lie anywhere. */
  root: string | undefined
  /** All of the project's, with `root`. */
  worktrees: string[]
  /** Until when it may wait for a message, in epoch milliseconds. */
  listensUntil?: number | undefined
  /** Looked up only when needed, so that bookkeeping works without a key. */
  api(): HookApi
}

/** A shell command on this machine, in a connected project. */
export interface ShellCall {
  hook: Hook
  use: ToolUse
  command: string
  cwd: string
  root: string
  policy: Policy
}

/** What a contained command may reach beyond the registries: hosts, and ports of this machine. */
export interface Reach {
  hosts: string[]
  ports: number[]
}

/** The ways in which a runner can run a command. Each gives the tool's whole input, and is called only once it is allowed. */
export interface Ways {
  /** Left alone it would run outside a sandbox: the model asked for that, or the runner's settings exempt it. */
  leaves?: boolean
  /** One of the person's own rules in the runner is about it, so the runner's prompt is not spared. */
  keepsPrompt?: boolean
  /** Held to the policy. Missing where no sandbox can be counted on. */
  inside?: ((reach: Reach) => JsonObject | undefined) | undefined
  /** Where there is no sandbox, and the input as it is would make the runner ask again. */
  open?(): JsonObject
  /** Missing where the hook cannot, or need not, let it out. */
  outside?: ((line: string) => JsonObject | undefined) | undefined
}

/** How the hook reads one coding agent's events, and replies to them. */
export interface Runner extends Pick<Names, 'name' | 'bookkeeping' | 'folderVariable'> {
  /** Inside the time that the runner gives a hook by default. */
  waitSeconds: number
  /** The variable that names the folder where a session started. Without one, the hook is started there. */
  startVariable?: string
  /** The event before a tool call. A denial takes its form when the input cannot be read. */
  gateEvent: string
  /** Every event before a call, at which any failure must be a denial. */
  beforeCall: RegExp
  /** Whether later events need to be told what the gate said. */
  keepsTickets: boolean
  /** Whether the model can be given a note on an allowed call only after it. */
  notesFollow?: boolean
  /** What precedes the names of Beckon's own MCP tools. */
  ownToolPrefix: string | undefined
  /** The tools that the hook serves in place of the gate. */
  served?: Map<string, (hook: Hook, use: ToolUse) => Promise<CallReply>>
  /** How its hook at the end of a turn can wait for a message without holding up a person. */
  listens?: 'in_background' | 'until_a_key'
  /** A way to give an idle session its next prompt from outside. It returns whether that worked. */
  queueOf?(runner: RunnerProcess): ((session: string, text: string) => boolean) | undefined
  /** Whether the person has cancelled a call whose hook is still running, in a runner that does not say so. */
  wasCancelled?(use: ToolUse): boolean
  /** False for a run that shows no prompts, and exits with its turn. */
  isAttended?(): boolean
  /** Whether its own prompt is spared for an allowed call that needed nobody's consent. */
  spares?(use: ToolUse, mapped: MappedCall): boolean
  /** Whether its hook after a call that went well holds up nothing. */
  reportsInBackground?: boolean
  /** The other coding agent that sent this payload, for hooks that more than one of them runs. */
  sender?(payload: JsonObject): Runner | undefined
  /** Null for an event that the hook has no part in. */
  read(event: string, payload: JsonObject): HookEvent | null
  map(use: ToolUse): MappedCall
  /** Null for a tool that no sandbox holds. */
  sandbox?(call: ShellCall): Ways | null
  /** Whether its sandbox's settings need writing again, for a session that is starting. */
  isBehind?(project: Project, root: string): boolean
  /** Null prints nothing. */
  write(event: string, reply: HookReply): JsonObject | null
}
