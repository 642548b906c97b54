import type { Block } from '../../contract/skills.ts'
import { type Selector, SelectorError, selectBlocks } from '../../core/skills/select.ts'
import type { Skill } from '../../core/skills/skill.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'

/** The blocks that the flags name. Flags that name none are a wrong call, whereas a broken skill is a failure. */
export function selectedBlocks(skill: Skill, flags: Selector): Block[] {
  try {
    return selectBlocks(skill, flags)
  } catch (error) {
    throw error instanceof SelectorError ? new CliError(error.message, EXIT.usage) : error
  }
}
