import { Argument, type Command, InvalidArgumentError } from 'commander'
import { DAY_SECONDS } from '../../contract/common.ts'
import { RUNNER_NAMES } from '../../runner/agents/names.ts'
import { HOOK_SUMMARY, HOOK_USAGE, HOOK_WAIT_SECONDS } from '../../runner/hooks/usage.ts'
import { repeated } from '../flag-values.ts'

function toHookWait(text: string): number {
  if (/^\d{1,5}$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give whole seconds, from 0 to 99999.')
}

/** Under the 60 s at which most MCP clients cut a call off. */
const PROXY_WAIT_SECONDS = 45

function toProxyWait(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= DAY_SECONDS) return Number(text)
  throw new InvalidArgumentError(`Give a number of seconds from 0 to ${DAY_SECONDS}.`)
}

const PROXY_HELP = `
Give this command to an MCP client in place of the server's own. It needs BECKON_KEY, which the server never sees.

  beckon proxy --name files -- npx @modelcontextprotocol/server-filesystem ~/notes
  beckon proxy --url https://mcp.example.com/mcp --header "Authorization: Bearer THEIR_TOKEN"`

/** What puts Beckon between a coding agent or an MCP client and its tools. */
export function addRunnerCommands(program: Command): void {
  program
    .command('connect')
    .description('Put Beckon between a coding agent and its tools, in this repository and all its worktrees')
    .addArgument(new Argument('[runner]').choices(RUNNER_NAMES))
    .option('--global', 'gate every folder, with an agent for each repository')
    .option('-y, --yes', 'make the 30-day starter grant without asking')
    .option('--no-grant', 'do not offer the starter grant')
    .option('--trust-programs', 'where no sandbox can start, let the starter grant trust test programs by name')
    .option('--wait <seconds>', 'how long a call waits for a person', toHookWait, HOOK_WAIT_SECONDS)
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--remove', "take the hooks and the MCP server out again, and revoke the agent's key")
    .option('--all', 'with --remove: every connection, of this runner or of all')
    .option('--missing', 'with --remove: the connections of folders that were moved or deleted')
    .option('--json', 'print JSON')
    .action(async (runner, flags) => (await import('../connect/connect.ts')).connect(runner, flags))

  // For a hook that meets a new repository or worktree.
  program
    .command('refresh <runner>', { hidden: true })
    .action(async (runner) => (await import('../connect/refresh.ts')).refresh(runner))

  program
    .command('doctor')
    .description('Prove that a coding agent started in this folder is gated, and that its sandbox holds')
    .addArgument(new Argument('[runner]', 'by default, every connected one').choices(RUNNER_NAMES))
    .option('--json', 'print JSON')
    .action(async (runner, flags) => (await import('../connect/doctor.ts')).doctor(runner, flags))

  // For doctor, which starts it with the environment of a stand-in home.
  program
    .command('rehearse <runner> <url> <command>', { hidden: true })
    .action(async (runner, url, command) =>
      console.log(await (await import('../../runner/connect/rehearse.ts')).rehearse(runner, url, command)),
    )

  program
    .command('undo')
    .description("Put the project's files back as they were before a call; this can itself be undone")
    .argument(
      '[call]',
      'an id from --list, or its end (default: the latest call since which a file was lost or changed)',
    )
    .option('--list', 'list the snapshots of this folder')
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--json', 'print JSON')
    .action(async (call, flags) => (await import('../undo.ts')).runUndo(call, flags))

  program
    .command('replay')
    .description(
      'Show what Beckon would have asked in past Claude Code and Codex sessions; needs no server, and runs nothing',
    )
    .argument('[file...]', 'transcripts, or folders of them (default: your own, from the usual folders)')
    .option('--all', 'list every step, and not the latest few of each kind')
    .option('--json', 'print JSON')
    .action(async (files, flags) => (await import('../replay/replay.ts')).runReplay(files, flags))

  // Only for the help: `bin/beckon.js` hands `beckon hook` to a bundle of its own.
  program
    .command('hook <runner>')
    .description(HOOK_SUMMARY)
    .configureHelp({ formatHelp: () => HOOK_USAGE })

  program
    .command('mcp')
    .description(
      "Serve Beckon's MCP tools on standard input and output, as the agent in BECKON_KEY, else the project's",
    )
    .option('--session <name>', 'the session of a call that names none')
    .option('--offer-page', "offer each request's page to the client's own user, where the client can open one")
    .option('--project <dir>', 'the connected folder whose key to use (default: this one)')
    .option('--runner <name>', 'whose key to use, where several runners are connected')
    .option('--connected', "use that runner's saved key and no other, and offer no tools where there is none")
    .action(async (flags) => (await import('../mcp.ts')).serveMcp(flags))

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
      toProxyWait,
      PROXY_WAIT_SECONDS,
    )
    .addHelpText('after', PROXY_HELP)
    .action(async (command, flags) => (await import('../proxy.ts')).runProxy(command, flags))
}
