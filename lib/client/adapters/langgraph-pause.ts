import type { Interrupt, StateSnapshot } from '@langchain/langgraph'
import { NotAllowedError } from '../index.ts'
import { asContext } from './langgraph-review.ts'
import { type AdapterOptions, editRefusal, gateCall } from './tool-gate.ts'

/** A stop that `interruptBefore` or `interruptAfter` made, before `node` runs. */
interface Breakpoint {
  id: string
  node: string
  values: unknown
}

export interface Pause {
  interrupts: Interrupt[]
  breakpoints: Breakpoint[]
}

/** What a thread waits for, in its subgraphs too. Only its saved state says so in every stream mode. */
export function pauseOf({ tasks, next, values, config }: StateSnapshot): Pause {
  // A node that has interrupted a second time is no longer in `next`.
  const waiting = tasks.filter(
    ({ name, result, interrupts }) => result === undefined && (next.includes(name) || interrupts.length > 0),
  )
  const breakpoints = waiting.flatMap(({ name, state, interrupts }) => {
    if (state && 'tasks' in state) return pauseOf(state).breakpoints
    return interrupts.length > 0 ? [] : [{ id: `${config.configurable?.checkpoint_id} ${name}`, node: name, values }]
  })
  return {
    interrupts: waiting.flatMap(({ interrupts }) => interrupts),
    breakpoints: [...new Map(breakpoints.map((each) => [each.id, each])).values()],
  }
}

export async function hasBreakpoints(graph: object, config: object): Promise<boolean> {
  // One of LangChain's agents holds its graph.
  const compiled = Object(graph).graph ?? graph
  const all = [config, compiled]
  for await (const [, subgraph] of compiled.getSubgraphsAsync?.(undefined, true) ?? []) all.push(subgraph)
  return all.some(({ interruptBefore, interruptAfter }) => interruptBefore?.length > 0 || interruptAfter?.length > 0)
}

/** A breakpoint can only be passed or not, so anything but a plain allow leaves the graph paused. */
export async function passBreakpoint({ id, node, values }: Breakpoint, options: AdapterOptions): Promise<void> {
  // What the node will act on is at the end of a long conversation, and the context is cut from the end.
  const { messages } = Object(values)
  const shown = Array.isArray(messages) ? { ...Object(values), messages: messages.slice(-1) } : values
  const description = asContext(shown ?? null, 'The graph has stopped before this node, with this state.')
  const decision = await gateCall({ id, name: `node.${node}`, input: {}, description, review: true }, options)
  if (decision.decision !== 'allow') throw new NotAllowedError(decision)
  if (decision.edited) throw new NotAllowedError({ ...decision, reason: editRefusal(decision) })
}
