import type { Command } from 'commander'
import { reportError } from '../errors.ts'

async function serve({ session, offerPage = false }: { session?: string; offerPage?: boolean }): Promise<void> {
  const { agentConnection } = await import('../connection.ts')
  const { serveStdio } = await import('@modelcontextprotocol/server/stdio')
  const { restBackend } = await import('../mcp-backend.ts')
  const { createMcpServer } = await import('../../mcp/server.ts')
  const backend = restBackend(agentConnection(), session)
  serveStdio(() => createMcpServer(backend, { offerPage }), { onerror: reportError })
}

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description("Serve Beckon's MCP tools on standard input and output, as the agent in BECKON_KEY")
    .option('--session <name>', 'the session of a call that names none')
    .option('--offer-page', "offer each request's page to the client's own user, where the client can open one")
    .action(serve)
}
