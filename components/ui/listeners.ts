type Listener = () => void

/** The listeners of a store that lives outside React. With `storage`, they also hear of changes in other tabs. */
export function createListeners({ storage = false } = {}): {
  subscribe(listener: Listener): () => void
  notify(): void
} {
  const listeners = new Set<Listener>()
  return {
    subscribe(listener) {
      listeners.add(listener)
      if (storage) window.addEventListener('storage', listener)
      return () => {
        listeners.delete(listener)
        if (storage) window.removeEventListener('storage', listener)
      }
    },
    notify() {
      for (const listener of listeners) listener()
    },
  }
}
