import type { Command } from 'commander'

const UP_HELP = `
It saves its flags and Beckon's variables, so that a hook can start it again after a restart of the machine.
A first run asks for an account. In an ungated repository, it offers to connect the coding agents that it finds.
Without a terminal:

  BECKON_PASSWORD=... beckon up --email you@example.com --name You --yes`

/** The Beckon that runs in the background on a person's own machine. */
export function addLocalCommands(program: Command): void {
  program
    .command('up')
    .description('Start Beckon in the background, make your account, and connect your coding agents')
    .option('--port <port>', 'the port to listen on; 0 takes a free one, and keeps it (default: 4680)')
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--data-dir <dir>', 'where the embedded database lives (default: ~/.beckon/data)')
    .option('--reset', 'forget the settings that were saved')
    .option('--email <address>', 'your email address; the password comes from BECKON_PASSWORD')
    .option('--name <name>', 'your name, for a new account')
    .option('-y, --yes', 'connect each coding agent to this repository, with the starter grant, without asking')
    .option('--global', 'connect them for every folder')
    .addHelpText('after', UP_HELP)
    .action(async (flags) => (await import('../local/up.ts')).up(flags))

  program
    .command('down')
    .description('Stop it. Connected agents are denied every call until "beckon up"')
    .action(async () => (await import('../local/down.ts')).down())

  program
    .command('status')
    .description('Say whether Beckon runs, what is connected, and whatever is wrong')
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('../local/status.ts')).status(flags))

  // What `beckon up` and a hook start.
  program
    .command('background', { hidden: true })
    .action(async () => (await import('../local/background.ts')).serveInBackground())
}
