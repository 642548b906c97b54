import type { AgentContext, ContextQuery } from '../../contract/context.ts'
import type { BeckonError } from '../../contract/errors.ts'
import type { NewInteraction, OptionTask } from '../../contract/interactions.ts'
import type { BeckonRequest, NewRequest } from '../../contract/requests.ts'
import type { Messages } from '../../contract/session-operations.ts'
import type { Session, SessionReport } from '../../contract/sessions.ts'
import type { Block } from '../../contract/skills.ts'
import type { Skill } from '../../core/skills/skill.ts'

export interface SkillFiles {
  /** By its folder, or the name under which it is installed. */
  loadSkill(name: string): Promise<Skill>
  readOptionTasks(block: Block): Promise<OptionTask[]>
}

export interface Sessions {
  /** Stands in where a call names no session. */
  name?: string | undefined
  report(report: SessionReport): Promise<Session>
  /** Waits for messages, and acknowledges those that it returns. */
  take(session: string, seconds: number, signal: AbortSignal): Promise<Messages>
}

/** What the tools need of Beckon, as one agent. `/api/mcp` has it in process, and `beckon mcp` over REST. */
export interface Backend {
  /** Creates the request, or joins the identical one that is still pending. */
  createRequest(input: NewRequest, signal: AbortSignal): Promise<BeckonRequest>
  /** The same for a block of a skill. */
  startInteraction(input: NewInteraction, signal: AbortSignal): Promise<BeckonRequest>
  /** Only on the agent's own machine: the server never reads an agent's files. */
  files?: SkillFiles
  /** The request, as soon as it is settled or the wait is over. */
  waitForRequest(id: string, seconds: number, signal: AbortSignal): Promise<BeckonRequest>
  /** Left out where a runner's hooks report the session and deliver its messages. */
  sessions?: Sessions | undefined
  getContext(query: ContextQuery): Promise<AgentContext>
  /** What a model may be told of an error. */
  toBeckonError(error: unknown): BeckonError
}
