import { expect, test, vi } from 'vitest'
import { schemaFromValue } from '../../forms/answer-schema.ts'
import cases from '../../forms/fixtures/forms.json' with { type: 'json' }
import { say } from '../../schema/wording.ts'
import { Form } from './form.ts'
import type { Choice, Prompts, Typing } from './prompts.ts'

/** A person who presses Enter at every prompt. */
function pressingEnter() {
  let asked = 0
  const counted = async <Value>(value: Value) => {
    if (++asked > 2000) throw new Error('The prompts never end.')
    return value
  }
  return {
    pick: (_title: string, choices: Choice<unknown>[], initial = 0) => counted(choices[Math.max(0, initial)]?.value),
    pickMany: (_title: string, choices: Choice<unknown>[], ticked: unknown[]) =>
      counted(choices.map(({ value }) => value).filter((value) => ticked.includes(value))),
    type: (_title: string, { initial = '' }: Typing = {}) => counted(initial),
  } as Prompts
}

test.each(cases)('Enter at every prompt leaves a value of $id as it was', async ({ schema, valid }) => {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true)
  try {
    for (const value of valid)
      for (const each of [schema, schemaFromValue(value)]) {
        const form = new Form(pressingEnter(), each, 'Value', value)
        await form.fill()
        expect(form.value).toEqual(value)
      }
  } finally {
    write.mockRestore()
  }
})

test('a missed pattern is told with the field’s example', async () => {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true)
  try {
    const form = new Form(pressingEnter(), { pattern: '^(a|b)$', examples: ['a'] }, 'Value', 'c')
    await form.mend([{ path: 'value', pointer: '/value', message: say.pattern('^(a|b)$') }], '/value')
    expect(write.mock.calls.join('')).toContain('For example: “a”. The agent’s pattern: ^(a|b)$')
  } finally {
    write.mockRestore()
  }
})
