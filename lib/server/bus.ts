import type { Signal } from '../contract/live.ts'

type Listener = (signal: Signal | null) => void

export interface Watch {
  /** Resolves at the next matching signal (at once if one came since the last call), after `ms`, or on abort. */
  next(ms: number, abort?: AbortSignal): Promise<void>
  /** Also wakes for this signal from now on. */
  add(signal: Signal): void
  close(): void
}

const EVERYTHING = '*'
const keyOf = ({ topic, id }: Signal): string => `${topic}:${id ?? ''}`

/** Wakes this process's waiters. A signal is only a hint: whoever wakes reads the database again. */
export class Bus {
  readonly #listeners = new Map<string, Set<Listener>>()
  #closed = false

  /** True once the server is shutting down, when waiters should return what they have. */
  get closed(): boolean {
    return this.#closed
  }

  get hasListeners(): boolean {
    return this.#listeners.has(EVERYTHING)
  }

  emit(signal: Signal): void {
    for (const key of [keyOf(signal), EVERYTHING])
      for (const listener of this.#listeners.get(key) ?? []) listener(signal)
  }

  /** For when signals may have been missed. */
  wakeAll(): void {
    for (const listeners of this.#listeners.values()) for (const listener of listeners) listener(null)
  }

  close(): void {
    this.#closed = true
    this.wakeAll()
  }

  /** Hears every signal, and null when anything may have changed. Returns the way to stop. */
  listen(listener: Listener): () => void {
    return this.#on(EVERYTHING, listener)
  }

  /** Watch first and read second, so that no change falls between the two. */
  watch(...signals: Signal[]): Watch {
    let signalled = false
    let wake: (() => void) | undefined
    const listener = (): void => {
      signalled = true
      wake?.()
    }
    const stops = signals.map((signal) => this.#on(keyOf(signal), listener))
    return {
      next: (ms, abort) =>
        new Promise((resolve) => {
          const finish = (): void => {
            clearTimeout(timer)
            abort?.removeEventListener('abort', finish)
            wake = undefined
            signalled = false
            resolve()
          }
          const timer = setTimeout(finish, ms)
          abort?.addEventListener('abort', finish)
          wake = finish
          if (signalled || this.#closed || abort?.aborted) finish()
        }),
      add: (signal) => void stops.push(this.#on(keyOf(signal), listener)),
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
