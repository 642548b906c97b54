import { RUNNER_NAMES } from '../agents/names.ts'

export const HOOK_WAIT_SECONDS = 540

export const HOOK_SUMMARY = "Gate a coding agent's tool calls; its runner starts this, with an event on standard input"

export const HOOK_USAGE = `Usage: beckon hook ${RUNNER_NAMES.join('|')} [options]

${HOOK_SUMMARY}.
"beckon connect" installs it. The key is BECKON_KEY, else the one saved for the project.

Options:
  --wait <seconds>  how long to wait for a person, also BECKON_HOOK_WAIT; the shorter one holds.
                    Keep it 10 s under the hook's timeout (default: 540; 50 for gemini and cursor)
  --listen <secs>   how long to wait for a message when a turn ends; for claude-code, only with asyncRewake
  --project <dir>   the connected folder whose key to use, and the session's root (default: the event's folder)
  --connected       use the key saved for the session's folder and no other, and do nothing where there is none
  --home <dir>      in place of BECKON_HOME, which a runner may not pass on
  -h, --help        display help for command
`
