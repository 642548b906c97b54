import type { SkillRef } from '../../contract/skills.ts'
import { type Declaration, readDeclarations } from './declarations.ts'
import type { Manifest } from './manifest.ts'
import type { Remark } from './yaml.ts'

export const MANIFEST_FILE = 'SKILL.md'
export const INTERACTIONS_FILE = 'INTERACTIONS.md'

export interface FileRemark extends Remark {
  /** Relative to the skill's folder. */
  file: string
}

export interface Skill extends SkillRef {
  /** Where the blocks are declared. */
  file: string
  declarations: Declaration[]
  /** Those of the skill as a whole. With any, none of its blocks can be run. */
  problems: FileRemark[]
  warnings: FileRemark[]
}

export const inFile = (file: string, remarks: Remark[]): FileRemark[] => remarks.map((remark) => ({ file, ...remark }))

/** A skill from the text of its INTERACTIONS.md alone. */
export function parseSkill(ref: SkillRef, text: string, file: string = INTERACTIONS_FILE): Skill {
  const { declarations, problems } = readDeclarations(text)
  return { ...ref, file, declarations, problems: inFile(file, problems), warnings: [] }
}

/** How SKILL.md and the presence of INTERACTIONS.md disagree. */
export function signalRemarks(manifest: Manifest | null, hasFile: boolean): Pick<Skill, 'problems' | 'warnings'> {
  const say = (message: string): FileRemark[] => [{ file: MANIFEST_FILE, line: manifest?.line ?? 1, message }]
  if (!manifest)
    return {
      problems: [],
      warnings: say(`There is no ${MANIFEST_FILE}, so no runner will activate this skill by itself.`),
    }
  if (manifest.problems.length > 0) return { problems: inFile(MANIFEST_FILE, manifest.problems), warnings: [] }
  if (manifest.signalled === hasFile) return { problems: [], warnings: [] }
  const message = hasFile
    ? `Add "human-interactions: true" to the frontmatter. Without it, ${INTERACTIONS_FILE} is never loaded.`
    : `It says "human-interactions: true", but there is no references/${INTERACTIONS_FILE}. Add it.`
  return { problems: say(message), warnings: [] }
}
