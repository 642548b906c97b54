// Each function keeps the YAML on the lines where the file has it, so that a problem's line is the file's.

const linesOf = (text: string): string[] => text.replace(/^\uFEFF/, '').split(/\r\n?|\n/)

/** The YAML between the two `---` lines that open a Markdown file. */
export function frontmatterOf(text: string): string | null {
  const lines = linesOf(text)
  const start = lines.findIndex((line) => line.trim() !== '')
  const end = lines.findIndex((line, index) => index > start && line.trimEnd() === '---')
  if (lines[start]?.trim() !== '---' || end < 0) return null
  return lines.map((line, index) => (index > start && index < end ? line : '')).join('\n')
}

interface Fence {
  indent: number
  mark: string
  language: string
}

// A fence inside a YAML block's own text is indented further than this.
const FENCE = /^( {0,3})(`{3,}|~{3,})[ \t]*([\w-]*)/

/** The text itself, or if it is Markdown, what its YAML code fences hold. Unlabelled ones count if none says YAML. */
export function unfenced(text: string): string {
  const lines = linesOf(text)
  const languages = new Set<string>()
  let open: Fence | undefined
  const fences = lines.map((line) => {
    const [, indent = '', mark, language = ''] = FENCE.exec(line) ?? []
    if (!mark || (open && !(mark.startsWith(open.mark) && language === ''))) return open
    open = open ? undefined : { indent: indent.length, mark, language: language.toLowerCase().replace(/^yml$/, 'yaml') }
    if (open) languages.add(open.language)
    return undefined
  })
  if (languages.size === 0) return lines.join('\n')
  const wanted = languages.has('yaml') ? 'yaml' : ''
  const inside = (line: string, fence: Fence | undefined): string =>
    fence?.language === wanted ? line.slice(Math.min(fence.indent, line.length - line.trimStart().length)) : ''
  return lines.map((line, index) => inside(line, fences[index])).join('\n')
}
