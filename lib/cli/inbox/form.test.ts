import { expect, onTestFinished, test, vi } from 'vitest'
import { schemaFromValue } from '../../core/forms/answer-schema.ts'
import cases from '../../core/forms/fixtures/forms.json' with { type: 'json' }
import { say } from '../../core/json-schema/wording.ts'
import { Form } from './form.ts'
import { callOrAskAgain } from './menu.ts'
import { Cancelled, type Choice, type Prompts, type Typing } from './prompts.ts'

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

/** The same person, whose prompts are written down. `act` may answer one instead. */
function watched(act = (_title: string, _choices?: Choice<unknown>[]): unknown => undefined) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true)
  onTestFinished(() => write.mockRestore())
  const [titles, enter] = [[] as string[], pressingEnter()]
  const asking = (name) => async (title, given, initial) => {
    titles.push(title)
    return act(title, given) ?? enter[name](title, given, initial)
  }
  return { titles, prompts: { pick: asking('pick'), pickMany: asking('pickMany'), type: asking('type') } as Prompts }
}

test.each([{ const: true, default: true }, { enum: ['I agree'] }, { anyOf: [{ const: 'I agree' }] }])(
  'Enter does not agree to %j',
  async (agree) => {
    const { titles, prompts } = watched((_, choices) => (titles.length === 3 ? choices?.at(-1)?.value : undefined))
    const form = new Form(prompts, { properties: { agree }, required: ['agree'] }, 'Value')
    await form.fill()
    expect(titles).toEqual(['agree', 'agree', 'agree'])
    expect(form.value).toEqual({ agree: agree.const ?? 'I agree' })
  },
)

test('each row of a default is shown, as is a default that a mended answer brings in', async () => {
  const { titles, prompts } = watched((title) => (title.startsWith('a') && titles.length > 2 ? 'x' : undefined))
  const schema = {
    properties: { a: { type: 'string' }, list: { items: { type: 'string' }, default: ['one', 'two'] } },
    dependentSchemas: { a: { properties: { late: { type: 'number', default: 1 } } } },
  }
  const form = new Form(prompts, schema, 'Value')
  await form.fill()
  await form.mend([{ path: 'value.a', pointer: '/value/a', message: say.required }], '/value')
  expect(form.value).toEqual({ a: 'x', list: ['one', 'two'], late: 1 })
  expect(titles).toEqual(expect.arrayContaining(['list 1', 'list 2', 'late (optional)']))
})

test('a form that was left half filled in is finished before it is sent', async () => {
  const { titles, prompts } = watched((title, choices) => {
    if (titles.length === 1) return choices?.find(({ label }) => label === 'Add an entry')?.value
    if (titles.length === 2) throw new Cancelled()
    return title === 'Value 1' ? 'late' : undefined
  })
  const form = new Form(prompts, { items: { type: 'string' } }, 'Value')
  await expect(form.fill()).rejects.toThrow(Cancelled)
  expect(await callOrAskAgain(form, '/value', async () => form.value)).toEqual(['late'])
})
