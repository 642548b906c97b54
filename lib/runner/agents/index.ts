import type { Setup } from '../connect/setup.ts'
import type { Runner } from '../hooks/types.ts'
import { claudeCode } from './claude-code/hook.ts'
import { claudeCodeSetup } from './claude-code/setup.ts'
import { codex } from './codex/hook.ts'
import { codexSetup } from './codex/setup.ts'
import { cursor } from './cursor/hook.ts'
import { cursorSetup } from './cursor/setup.ts'
import { gemini } from './gemini/hook.ts'
import { geminiSetup } from './gemini/setup.ts'
import type { RunnerName } from './names.ts'

export const RUNNERS: Record<RunnerName, Runner> = { 'claude-code': claudeCode, codex, gemini, cursor }

/** Apart from `RUNNERS`, so that the hook's bundle leaves them out. */
export const SETUPS: Record<RunnerName, Setup> = {
  'claude-code': claudeCodeSetup,
  codex: codexSetup,
  gemini: geminiSetup,
  cursor: cursorSetup,
}
