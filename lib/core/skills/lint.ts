import type { Trigger } from '../../contract/skills.ts'
import { type Form, formOf } from './form.ts'
import { type FileRemark, inFile, type Skill } from './skill.ts'

export interface LintReport {
  /** The blocks that can be run, with their fallbacks for options. */
  interactions: { id: string; trigger: Trigger; phase: string | undefined; schema: Form }[]
  problems: FileRemark[]
  warnings: FileRemark[]
}

export function lintSkill(skill: Skill): LintReport {
  const { file, declarations } = skill
  const all = (kind: 'problems' | 'warnings'): FileRemark[] => {
    const ofBlocks = declarations.flatMap((declaration) => declaration[kind]).sort((a, b) => a.line - b.line)
    return [...skill[kind], ...inFile(file, ofBlocks)]
  }
  return {
    interactions: declarations.flatMap(({ block, trigger }) =>
      block ? { id: block.id, trigger, phase: block.phase, schema: formOf(block) } : [],
    ),
    problems: all('problems'),
    warnings: all('warnings'),
  }
}
