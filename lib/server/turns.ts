import pLimit, { type LimitFunction } from 'p-limit'

/** Runs at most `most` pieces of work at once for each key, so that one caller's queue is no other's. */
export function turnsByKey(most: number): <T>(key: string, work: () => Promise<T>) => Promise<T> {
  const queues = new Map<string, { limit: LimitFunction; users: number }>()
  return async (key, work) => {
    const queue = queues.get(key) ?? { limit: pLimit(most), users: 0 }
    queues.set(key, queue)
    queue.users += 1
    try {
      return await queue.limit(work)
    } finally {
      queue.users -= 1
      if (queue.users === 0) queues.delete(key)
    }
  }
}
