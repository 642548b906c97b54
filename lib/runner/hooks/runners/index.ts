import type { Runner } from '../types.ts'
import { claudeCode } from './claude-code.ts'
import { codex } from './codex.ts'
import { cursor } from './cursor.ts'
import { gemini } from './gemini.ts'

export const RUNNERS: readonly Runner[] = [claudeCode, codex, gemini, cursor]
