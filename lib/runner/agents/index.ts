import type { Runner } from '../hooks/types.ts'
import { claudeCode } from './claude-code/hook.ts'
import { codex } from './codex/hook.ts'
import { cursor } from './cursor/hook.ts'
import { gemini } from './gemini/hook.ts'
import type { RunnerName } from './names.ts'

export const RUNNERS: Record<RunnerName, Runner> = { 'claude-code': claudeCode, codex, gemini, cursor }
