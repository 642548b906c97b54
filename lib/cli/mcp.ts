import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import manifest from '../../package.json' with { type: 'json' }
import { Api } from '../client/api.ts'
import { Handle } from '../client/handle.ts'
import { takeMessages } from '../client/messages.ts'
import { loadSkill, readOptionTasks } from '../client/skill-files.ts'
import type { Connection } from '../client/transport.ts'
import { readContext } from '../contract/context.ts'
import { BeckonError, messageOf } from '../contract/errors.ts'
import { startInteraction } from '../contract/interactions.ts'
import { createRequest } from '../contract/request-operations.ts'
import { reportSession } from '../contract/session-operations.ts'
import { findSkillFolder } from '../runner/agents/claude-code/skill-folder.ts'
import type { RunnerName } from '../runner/agents/names.ts'
import { agentConnection, connectionOf } from '../runner/connection.ts'
import { locate, refresh } from '../runner/hooks/locate.ts'
import { waking } from '../runner/local/start.ts'
import { stdioTransport } from '../runner/mcp-stdio.ts'
import { reportError } from '../server/host/cli-error.ts'
import type { Backend, SkillFiles } from '../server/mcp/backend.ts'
import { createMcpServer } from '../server/mcp/server.ts'

/** With the default wait, a call that first meets a restart still ends before a client's 60 s. */
const RETRY_SECONDS = 10

/** Beckon over REST. `session` stands in where a call names none. */
export function restBackend(connection: Connection, session?: string): Backend {
  const api = new Api(connection, RETRY_SECONDS)
  return {
    createRequest: (input, signal) => {
      const body = { session, ...input }
      const headers = { 'idempotency-key': randomUUID() }
      return api.callAndRetry(createRequest, { body, query: { join: 'true' }, headers, signal })
    },
    startInteraction: (input, signal) => {
      const body = { ...input, session: input.session ?? session }
      return api.callAndRetry(startInteraction, { body, query: { join: 'true' }, signal })
    },
    waitForRequest: (id, waitSeconds, signal) => new Handle(api, id).read({ waitSeconds, signal }),
    sessions: {
      name: session,
      report: (body) => api.callAndRetry(reportSession, { body }),
      take: (name, waitSeconds, signal) => takeMessages(api, name, { waitSeconds, signal }),
    },
    getContext: (query) => api.callAndRetry(readContext, { query: { ...query, session: query.session ?? session } }),
    toBeckonError: (error) => (error instanceof BeckonError ? error : new BeckonError('internal', messageOf(error))),
  }
}

/** The skills and files that `beckon mcp` can read for the agent that works in `project`. */
const skillFilesOf = (project: string): SkillFiles => ({
  loadSkill: (name) => loadSkill(findSkillFolder(name, project) ?? resolve(project, name)),
  readOptionTasks: (block) => readOptionTasks(block, project),
})

type Options = { session?: string; offerPage?: boolean; project?: string; runner?: string; connected?: boolean }

/** For the runner's user-wide settings. Null in a folder that is not connected. */
async function connectedAt(folder: string, runner: RunnerName): Promise<Connection | null> {
  const place = locate(runner, [folder])
  return place && waking(connectionOf((place.isNew ? await refresh(runner, place) : place).project))
}

export async function serveMcp({
  session,
  offerPage = false,
  project = '.',
  runner,
  connected,
}: Options): Promise<void> {
  const folder = resolve(project)
  const connection = connected ? await connectedAt(folder, runner as RunnerName) : agentConnection(folder, runner)
  const backend = connection && { ...restBackend(connection, session), files: skillFilesOf(project) }
  // A coding agent's hooks report its session and carry its messages.
  if (backend && runner) backend.sessions = undefined
  const create = (): McpServer =>
    backend ? createMcpServer(backend, { offerPage }) : new McpServer({ name: 'beckon', version: manifest.version })
  serveStdio(create, { transport: stdioTransport(), onerror: reportError })
}
