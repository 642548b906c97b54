import type { Command } from 'commander'
import { reportError } from '../../server/host/cli-error.ts'

type Options = { session?: string; offerPage?: boolean; project?: string; runner?: string }

async function serve({ session, offerPage = false, project, runner }: Options): Promise<void> {
  const { agentConnection } = await import('../../runner/connection.ts')
  const { serveStdio } = await import('@modelcontextprotocol/server/stdio')
  const { stdioTransport } = await import('../../runner/mcp-stdio.ts')
  const { restBackend } = await import('../mcp-backend.ts')
  const { createMcpServer } = await import('../../server/mcp/server.ts')
  const { skillFilesOf } = await import('../skills/files.ts')
  const backend = { ...restBackend(agentConnection(project, runner), session), files: skillFilesOf(project ?? '.') }
  serveStdio(() => createMcpServer(backend, { offerPage }), { transport: stdioTransport(), onerror: reportError })
}

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description(
      "Serve Beckon's MCP tools on standard input and output, as the agent in BECKON_KEY, else the project's",
    )
    .option('--session <name>', 'the session of a call that names none')
    .option('--offer-page', "offer each request's page to the client's own user, where the client can open one")
    .option('--project <dir>', 'the connected folder whose key to use (default: this one)')
    .option('--runner <name>', 'whose key to use, where several runners are connected')
    .action(serve)
}
