import { resolve } from 'node:path'
import { loadSkill, readOptionTasks } from '../../client/skill-files.ts'
import { findSkillFolder } from '../../runner/agents/claude-code/skill-folder.ts'
import type { SkillFiles } from '../../server/mcp/backend.ts'

/** The skills and files that `beckon mcp` can read for the agent that works in `project`. */
export const skillFilesOf = (project: string): SkillFiles => ({
  loadSkill: (name) => loadSkill(findSkillFolder(name, project) ?? resolve(project, name)),
  readOptionTasks: (block) => readOptionTasks(block, project),
})
