import { EventEmitter, once } from 'node:events'
import type { Beckon, Question } from '../../client/index.ts'
import { type JsonObject, LIMITS } from '../../contract/common.ts'
import { messageOf } from '../../contract/errors.ts'
import { isJsonObject, objectOf } from '../../contract/json.ts'

export const ELICIT = 'elicitation/create'

export type ElicitResult = { action: 'accept' | 'decline' | 'cancel'; content?: unknown }

function toQuestion(params: JsonObject, serverName: string | undefined): Question {
  const asker = serverName ? `The MCP server ${serverName}` : 'An MCP server'
  const message = typeof params.message === 'string' ? params.message.trim() : ''
  const fits = message !== '' && message.length <= LIMITS.questionLength
  const words = {
    question: fits ? message : `${asker} needs your input.`,
    context: `${asker} asks this in the middle of a call, and gets the answer.${fits ? '' : `\n\n${message}`}`,
  }
  if (params.mode === 'url') return { ...words, url: String(params.url) }
  return { ...words, schema: isJsonObject(params.requestedSchema) ? params.requestedSchema : { type: 'object' } }
}

/** Takes the server's elicitations to the inbox. */
export class Elicitations {
  readonly #beckon: Beckon
  readonly #serverName: string | undefined
  readonly #warn: (message: string) => void
  readonly #pages = new Set<string>()
  /** By `elicitationId`, what ends the wait for a page that the server finds done. */
  readonly #completions = new Map<unknown, AbortController>()
  readonly #events = new EventEmitter().setMaxListeners(0)

  constructor(beckon: Beckon, serverName: string | undefined, warn: (message: string) => void) {
    this.#beckon = beckon
    this.#serverName = serverName
    this.#warn = warn
  }

  /** Only a person's answer, or a page that is done, is an accept, and only their no a decline. Silence and failure are a cancel. */
  async ask(params: unknown, signal: AbortSignal): Promise<ElicitResult> {
    const { mode, elicitationId } = objectOf(params)
    const completed = new AbortController()
    if (mode === 'url') this.#completions.set(elicitationId, completed)
    let page = ''
    const onPending = ({ url }: { url: string }): void => {
      page = url
      this.#pages.add(url)
      this.#events.emit('opened')
    }
    try {
      const question = toQuestion(objectOf(params), this.#serverName)
      const { status, value } = await this.#beckon.ask(question, {
        signal: AbortSignal.any([signal, completed.signal]),
        onPending,
      })
      if (status !== 'answered') return { action: status === 'denied' ? 'decline' : 'cancel' }
      return question.url === undefined ? { action: 'accept', content: value } : { action: 'accept' }
    } catch (error) {
      if (completed.signal.aborted) return { action: 'accept' }
      if (!signal.aborted) this.#warn(`The server's question did not reach the inbox: ${messageOf(error)}`)
      return { action: 'cancel' }
    } finally {
      this.#pages.delete(page)
      this.#completions.delete(elicitationId)
    }
  }

  /** The server says that the step on its page is done, so nobody need be asked any longer. */
  complete(params: unknown): void {
    this.#completions.get(objectOf(params).elicitationId)?.abort()
  }

  /** The pages of the questions that wait for a person, as soon as there is one. */
  async waiting(signal: AbortSignal): Promise<string[]> {
    if (this.#pages.size === 0) await once(this.#events, 'opened', { signal })
    return [...this.#pages]
  }
}
