import type { Signal, Topic } from '../contract/live.ts'

type Listener = (signal: Signal | null) => void

/** Matches the signals of a topic: all of them, or those whose `id` or `agent_id` is this id. */
interface Filter {
  topic: Topic
  id?: string | null
}

export interface Watch {
  /** True at the next matching signal (at once if one came since the last call); false after `ms`, or on abort. */
  next(ms: number, abort?: AbortSignal): Promise<boolean>
  /** Also wakes for these signals from now on. */
  add(filter: Filter): void
  close(): void
}

const EVERYTHING = '*'
const keyOf = ({ topic, id }: Filter): string => (id ? `${topic}:${id}` : topic)

/** Wakes this process's waiters. A signal is only a hint: whoever wakes reads the database again. */
export class Bus {
  readonly #listeners = new Map<string, Set<Listener>>()
  readonly #stopping: AbortSignal

  /** Once `stopping` aborts, nobody is kept waiting. */
  constructor(stopping: AbortSignal) {
    this.#stopping = stopping
    stopping.addEventListener('abort', () => this.wakeAll())
  }

  emit(signal: Signal): void {
    const { topic, id, agent_id } = signal
    for (const key of [EVERYTHING, topic, `${topic}:${id}`, `${topic}:${agent_id}`])
      for (const listener of this.#listeners.get(key) ?? []) listener(signal)
  }

  /** For when signals may have been missed. */
  wakeAll(): void {
    for (const listeners of this.#listeners.values()) for (const listener of listeners) listener(null)
  }

  /** Hears every signal, and null when anything may have changed. Returns the way to stop. */
  listen(listener: Listener): () => void {
    return this.#on(EVERYTHING, listener)
  }

  /** Watch first and read second, so that no change falls between the two. */
  watch(...filters: Filter[]): Watch {
    let signalled = false
    let wake: (() => void) | undefined
    const listener = (): void => {
      signalled = true
      wake?.()
    }
    const stops = filters.map((filter) => this.#on(keyOf(filter), listener))
    return {
      next: (ms, abort) =>
        new Promise((resolve) => {
          const finish = (): void => {
            clearTimeout(timer)
            abort?.removeEventListener('abort', finish)
            wake = undefined
            resolve(signalled)
            signalled = false
          }
          const timer = setTimeout(finish, ms)
          abort?.addEventListener('abort', finish)
          wake = finish
          if (signalled || this.#stopping.aborted || abort?.aborted) finish()
        }),
      add: (filter) => void stops.push(this.#on(keyOf(filter), listener)),
      close: () => {
        for (const stop of stops) stop()
      },
    }
  }

  #on(key: string, listener: Listener): () => void {
    const listeners = this.#listeners.get(key) ?? new Set()
    this.#listeners.set(key, listeners.add(listener))
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(key)
    }
  }
}
