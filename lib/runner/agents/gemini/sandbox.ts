import { homedir } from 'node:os'
import { join } from 'node:path'
import type { JsonObject } from '../../../contract/common.ts'
import type { ShellCall, Ways } from '../../hooks/types.ts'
import { scriptLine, type Wrapped } from '../../sandbox/line.ts'
import { canWrap, passFor } from '../../sandbox/ways.ts'
import { gemini as names } from './names.ts'
import { hasRuleOn } from './rules.ts'

export const geminiHome = (): string => process.env[names.homeVariable] || homedir()

/** A command that is not contained is handed over as a pass too, since only so is Gemini CLI's own prompt spared. */
export function geminiSandbox(call: ShellCall): Ways | null {
  const { use, command, root } = call
  // A command that asks for more runs in Gemini CLI's own sandbox, in which Beckon's cannot start.
  if (use.input.additional_permissions) return null
  // Gemini CLI could not apply the person's rules to a wrapped command.
  if (hasRuleOn(command, join(geminiHome(), '.gemini'), root)) return { keepsPrompt: true }
  const inputFor = (wrapped: Wrapped): JsonObject => ({ ...use.input, command: scriptLine(wrapped) })
  if (!canWrap(call)) return process.platform === 'win32' ? {} : { open: () => inputFor({ command }) }
  return {
    inside: (reach) => inputFor(passFor(call, reach)),
    outside: (line) => inputFor({ command: line }),
  }
}
