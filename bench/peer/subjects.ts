import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { rm } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { Command } from '@langchain/langgraph'
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres'
import { Client } from '@langchain/langgraph-sdk'
import { freePort } from '../../e2e/fixtures/programs.ts'
import type { Subject } from '../turns.ts'
import { builder } from './graph.ts'

const INPUT = { question: 'Which region should staging use?' }
const HERE = fileURLToPath(new URL('.', import.meta.url))

/** LangGraph in this process, with its Postgres checkpointer and no HTTP. */
export async function librarySubject(url: string): Promise<Subject> {
  const checkpointer = PostgresSaver.fromConnString(url)
  await checkpointer.setup()
  const graph = builder.compile({ checkpointer })
  return {
    async ask() {
      const config = { configurable: { thread_id: crypto.randomUUID() } }
      await graph.invoke(INPUT, config)
      return {
        answer: async (resume) => ({
          resumed: (await graph.invoke(new Command({ resume }), config)).answer,
          at: performance.now(),
        }),
      }
    },
    close: () => checkpointer.end(),
  }
}

/** Its development server, tuned: streamed runs, 100 workers, and no limit in the SDK that would hold clients back. */
export async function serverSubject(): Promise<Subject> {
  const port = await freePort()
  const flags = [
    '--host',
    '127.0.0.1',
    '--port',
    String(port),
    '--no-browser',
    '--no-reload',
    '--n-jobs-per-worker',
    '100',
  ]
  const env = { ...process.env, LANGGRAPH_CLI_NO_ANALYTICS: '1', LANGSMITH_TRACING: 'false', LOG_LEVEL: 'error' }
  const server = spawn('node_modules/.bin/langgraphjs', ['dev', ...flags], {
    cwd: HERE,
    env,
    detached: true,
    stdio: 'ignore',
  })
  // It runs its server as a child of its own, so a signal goes to the whole group.
  const signal = (name: NodeJS.Signals): void => void (server.pid && process.kill(-server.pid, name))
  const apiUrl = `http://127.0.0.1:${port}`
  for (let tries = 0; !(await fetch(`${apiUrl}/ok`).catch(() => null))?.ok; tries++) {
    if (server.exitCode !== null || tries === 300) throw new Error('The LangGraph development server did not start.')
    await sleep(200)
  }
  const client = new Client({ apiUrl, callerOptions: { maxConcurrency: 1000 } })
  // The stream stays open for up to half a second after its last event, which the peer is not charged for.
  const run = async (thread: string, payload: object, key: '__interrupt__' | 'answer'): Promise<unknown> => {
    const options = { streamMode: 'values', ifNotExists: 'create', multitaskStrategy: 'enqueue', ...payload } as const
    for await (const { event, data } of client.runs.stream(thread, 'ask', options)) {
      const found = event === 'values' && (data as Record<string, unknown>)[key]
      if (found) return found
    }
    throw new Error(`The peer's run ended without ${key}.`)
  }
  return {
    async ask() {
      const thread = crypto.randomUUID()
      await run(thread, { input: INPUT }, '__interrupt__')
      return {
        answer: async (resume) => ({
          resumed: await run(thread, { command: { resume } }, 'answer'),
          at: performance.now(),
        }),
      }
    },
    // Idle, its workers' polling takes a tenth of a core or more.
    setResting: (resting) => signal(resting ? 'SIGSTOP' : 'SIGCONT'),
    async close() {
      signal('SIGKILL')
      await once(server, 'exit')
      await rm(`${HERE}.langgraph_api`, { recursive: true, force: true })
    },
  }
}
