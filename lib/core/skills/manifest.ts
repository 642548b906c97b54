import { objectOf } from '../../contract/json.ts'
import { flagSchema } from '../../contract/skills.ts'
import { type Remark, readYaml } from './yaml.ts'
import { frontmatterOf } from './yaml-text.ts'

const SIGNAL = 'human-interactions'

export interface Manifest {
  name: string | undefined
  version: string | undefined
  /** Whether the skill says that it has interactions. */
  signalled: boolean
  /** Where it says so, or would. */
  line: number
  problems: Remark[]
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value.trim()) || undefined

/** The top-level lines that matter here, for frontmatter whose description is not YAML, which runners put up with. */
const withoutProse = (frontmatter: string): string =>
  frontmatter.replace(/^(?!(?:name|version|metadata|human-interactions):)\S.*(?:\n[ \t].*|\n(?=\n))*/gm, (entry) =>
    entry.replace(/.+/g, ''),
  )

/** What the frontmatter of SKILL.md says. Each key may also stand under `metadata`. */
export function readManifest(text: string): Manifest {
  const frontmatter = frontmatterOf(text) ?? ''
  const whole = readYaml(frontmatter)
  const { value, errors, lineOf } = whole.errors.length > 0 ? readYaml(withoutProse(frontmatter)) : whole
  const top = objectOf(value)
  const metadata = objectOf(top.metadata)
  const signal = flagSchema.safeParse(top[SIGNAL] ?? metadata[SIGNAL] ?? false)
  const line = lineOf(SIGNAL in top ? [SIGNAL] : ['metadata', SIGNAL])
  return {
    name: textOf(top.name),
    version: textOf(top.version ?? metadata.version),
    signalled: signal.data === true,
    line,
    problems: signal.success ? errors : [{ line, message: `${SIGNAL}: Must be true or false.` }],
  }
}
