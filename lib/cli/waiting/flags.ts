import { type Command, Option } from 'commander'
import { type Urgency, urgencySchema } from '../../contract/requests.ts'
import { toSeconds } from '../duration.ts'

/** Just below the codes that shells keep for themselves, where a command's own are least likely to fall. */
export const WAIT_EXIT = {
  denied: 120,
  expired: 121,
  cancelled: 122,
  undecided: 125,
  unrunnable: 126,
  missing: 127,
} as const

export interface WaitFlags {
  context?: string
  urgency?: Urgency
  /** In seconds. */
  timeout?: number
  session?: string
}

/** What `ask` and `run` both take. */
export const withWaitFlags = (command: Command): Command =>
  command
    .option('--context <markdown>', 'what the person should know')
    .addOption(new Option('--urgency <urgency>', 'by default medium').choices(urgencySchema.options))
    .option('--timeout <time>', 'how long a person has, such as 90s, 15m or 2h (default: a day)', toSeconds)
    .option('--session <name>', 'names this run, so that a grant for the session covers later calls')
