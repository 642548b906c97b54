import { expect, test } from 'vitest'
import { BUILT_IN_TOOLS, toolNote, toolProblem } from '../../core/classify/tool-names.ts'
import { RUNNERS } from './index.ts'

/** Every name that a pattern of plain alternatives matches. */
function namesOf(source: string): string[] {
  const group = /\(\?:([^()]*)\)(\??)/.exec(source)
  if (!group) return [source.replace(/^\^|\$$/g, '').replace('\\w+', 'x')]
  const choices = `${group[1]}${group[2] && '|'}`.split('|')
  const [before, after] = [source.slice(0, group.index), source.slice(group.index + group[0].length)]
  return [...new Set(choices.flatMap((choice) => namesOf(before + choice + after)))]
}

test.each(Object.values(RUNNERS))(
  'a rule on a tool that the hook of $name lets by is refused, or says so',
  ({ bookkeeping }) => {
    const names = namesOf(bookkeeping.source)
    expect(names.length).toBeGreaterThan(4)
    for (const name of names) expect(toolProblem(name) ?? toolNote(name), name).toContain('without the gate')
  },
)

test('each runner’s name for a built-in tool is one that a hook maps to it', () => {
  const input = { command: '*** Begin Patch\n*** Add File: a\n+a\n*** End Patch', url: 'https://example.com' }
  for (const [tool, names] of BUILT_IN_TOOLS)
    for (const name of names) {
      const mapped = Object.values(RUNNERS).map(
        (runner) => runner.map({ name, input, cwd: '/repo', session: 's', id: 'i' }).tool,
      )
      expect(mapped, name).toContain(tool)
    }
})
