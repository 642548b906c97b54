import { Annotation, interrupt, START, StateGraph } from '@langchain/langgraph'

const State = Annotation.Root({ question: Annotation<string>, answer: Annotation<string> })

/** One node that asks, and no model. */
export const builder = new StateGraph(State)
  .addNode('ask', ({ question }) => ({ answer: interrupt(question) }))
  .addEdge(START, 'ask')

export const graph = builder.compile()
