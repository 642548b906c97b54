import type { Command } from 'commander'
import { HOOK_SUMMARY, HOOK_USAGE } from '../../runner/hooks/usage.ts'

/** Only for the help: `bin/beckon.js` hands `beckon hook` to a bundle of its own. */
export function addHook(program: Command): void {
  program
    .command('hook <runner>')
    .description(HOOK_SUMMARY)
    .configureHelp({ formatHelp: () => HOOK_USAGE })
}
