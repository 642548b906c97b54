import { resolve } from 'node:path'
import { loadSkill, readOptionTasks } from '../../client/skill-files.ts'
import type { SkillFiles } from '../../mcp/backend.ts'
import { findSkillFolder } from '../hooks/skill-folder.ts'

/** The skills and files that `beckon mcp` can read for the agent that works in `project`. */
export const skillFilesOf = (project: string): SkillFiles => ({
  loadSkill: (name) => loadSkill(findSkillFolder(name, project) ?? resolve(project, name)),
  readOptionTasks: (block) => readOptionTasks(block, project),
})
