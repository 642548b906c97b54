import type { Setup } from '../connect/setup.ts'
import { claudeCodeSetup } from './claude-code/setup.ts'
import { codexSetup } from './codex/setup.ts'
import { cursorSetup } from './cursor/setup.ts'
import { geminiSetup } from './gemini/setup.ts'
import type { RunnerName } from './names.ts'

/** Apart from `RUNNERS`, so that the hook's bundle leaves them out. */
export const SETUPS: Record<RunnerName, Setup> = {
  'claude-code': claudeCodeSetup,
  codex: codexSetup,
  gemini: geminiSetup,
  cursor: cursorSetup,
}
