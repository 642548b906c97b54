import { type Command, InvalidArgumentError } from 'commander'
import { DAY_SECONDS } from '../../contract/common.ts'
import { repeated } from '../flag-values.ts'

/** Under the 60 s at which most MCP clients cut a call off. */
const WAIT_SECONDS = 45

interface Flags {
  url?: string
  header?: string[]
  name?: string
  session?: string
  wait: number
}

function toSeconds(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= DAY_SECONDS) return Number(text)
  throw new InvalidArgumentError(`Give a number of seconds from 0 to ${DAY_SECONDS}.`)
}

const HELP = `
Give this command to an MCP client in place of the server's own. It needs BECKON_KEY, which the server never sees.

  beckon proxy --name files -- npx @modelcontextprotocol/server-filesystem ~/notes
  beckon proxy --url https://mcp.example.com/mcp --header "Authorization: Bearer THEIR_TOKEN"`

export function addProxy(program: Command): void {
  program
    .command('proxy')
    .description('Put an unchanged MCP server behind the gate, and serve it on standard input and output')
    .usage('[options] (-- COMMAND... | --url URL)')
    .argument('[command...]', 'the command that starts the server')
    .option('--url <url>', 'the address of a Streamable HTTP server, in place of a command')
    .option('--header <header>', 'a "Name: value" to send to that address; can be repeated', repeated)
    .option('--name <name>', 'the name on approval cards, and by which an admin can trust the server')
    .option('--session <name>', 'the session of its calls (default: a new one, ended at exit)')
    .option(
      '--wait <seconds>',
      'how long a call waits for a person before the model is told to retry',
      toSeconds,
      WAIT_SECONDS,
    )
    .addHelpText('after', HELP)
    .action(async (command: string[], { header = [], wait, ...flags }: Flags) => {
      const { runProxy } = await import('../proxy.ts')
      await runProxy({ ...flags, command, headers: header, waitSeconds: wait })
    })
}
