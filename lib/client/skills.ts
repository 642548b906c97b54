// `beckon-inbox/skills`. It is apart from the main export because it reads files, and so needs Node.

export type { OptionTask } from '../contract/interactions.ts'
export type { Block } from '../contract/skills.ts'
export { type LintReport, lintSkill } from '../core/skills/lint.ts'
export { parseSkill, type Skill } from '../core/skills/skill.ts'
export { loadSkill } from './skill-files.ts'
export { runSkill, type SkillRun, type SkillRunOptions } from './skill-run.ts'
