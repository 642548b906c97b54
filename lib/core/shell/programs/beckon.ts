import type { Call } from '../call.ts'

/** What an agent does with its own key. Everything else, known or not, may act as a person. */
const AGENT_SIDE = /^(?:ask|run|skill|prompt|verify|mcp|proxy|help|--help|-h|--version|-V)$/

export function beckon(call: Call): void {
  call.exec()
  const [first = 'help', second] = call.args
  const asksForHelp = call.args.length === 2 && (second === '--help' || second === '-h')
  if (!AGENT_SIDE.test(first) && !asksForHelp) call.guard('It runs beckon as a person.')
  // `beckon run -- git push` and `beckon proxy -- …` start the command after the dashes.
  if (call.args.includes('--')) call.launch(call.args.slice(call.args.indexOf('--') + 1))
}
