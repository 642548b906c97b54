import type { Runner } from '../hooks/types.ts'
import { claudeCode } from './claude-code/hook.ts'
import { codex } from './codex/hook.ts'
import { cursor } from './cursor/hook.ts'
import { gemini } from './gemini/hook.ts'

export const RUNNERS: readonly Runner[] = [claudeCode, codex, gemini, cursor]
