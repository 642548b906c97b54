import { readFileSync } from 'node:fs'
import { z } from 'zod'
import { test as base, expect, screenshot } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'
import { enterValue } from './forms-driver.ts'

const cases = JSON.parse(readFileSync(new URL('../lib/core/forms/fixtures/forms.json', import.meta.url), 'utf8'))
const schemaOf = (id) => cases.find((sample) => sample.id === id).schema
const exactly = (name) => ({ name, exact: true })

const test = base.extend({
  /** Asks a question and opens it. `received` sends the form and gives what the agent gets. */
  ask: async ({ page, addAgent }, use) => {
    const agent = await addAgent()
    await use(async (body) => {
      const created = await agent.post('/requests', {
        dimension: 'information',
        question: 'What should I use?',
        ...body,
      })
      expect(created.status, JSON.stringify(created.body)).toBe(201)
      await page.goto(created.body.url)
      const send = () => page.getByRole('button', { name: 'Send answer' }).click()
      const result = async (wait = 20) => (await agent.get(`/requests/${created.body.id}?wait=${wait}`)).body.result
      const received = () => send().then(async () => (await result())?.value)
      return { form: page.getByRole('main').locator('form').first(), send, result, received }
    })
  },
})

// One answer for each case keeps the suite short. The last is the fullest; FORMS_ALL=1 enters every one.
for (const { id, schema, valid } of cases) {
  test(`the agent receives exactly what is entered: ${id}`, async ({ ask }) => {
    // A picker has one spelling for an instant, and it has no `.000`.
    const answers = valid.filter((value) => !JSON.stringify(value).includes('.000Z'))
    for (const value of process.env.FORMS_ALL ? answers : answers.slice(-1)) {
      const { form, received } = await ask({ schema })
      await enterValue(form, schema, value, 'Answer')
      await expect(form.locator('[data-json-editor]')).toHaveCount(id === 'zod-any-value' ? 1 : 0)
      expect(await received()).toStrictEqual(value)
    }
  })
}

const release = z.toJSONSchema(
  z.object({
    name: z.string().min(1).meta({ title: 'Release name', description: 'Shown in the changelog.' }),
    notes: z.string().optional().meta({ title: 'Notes', 'x-beckon-widget': 'textarea' }),
    budget: z.number().min(0).nullable().meta({ title: 'Budget' }),
    at: z.iso.datetime({ offset: true }).optional().meta({ title: 'Start' }),
    announce: z.boolean().default(false).meta({ title: 'Announce it?' }),
    region: z
      .enum(['Dublin', 'Frankfurt', 'Oregon', 'Seoul', 'Sydney', 'Virginia'])
      .optional()
      .meta({ title: 'Region' }),
    checks: z
      .array(z.enum(['Unit', 'Browser', 'Lint']))
      .optional()
      .meta({ title: 'Checks' }),
    order: z.array(z.enum(['Speed', 'Cost', 'Safety'])).meta({ title: 'Priorities', 'x-beckon-widget': 'ranked' }),
    rollout: z
      .discriminatedUnion('how', [
        z.object({ how: z.literal('at once') }),
        z.object({ how: z.literal('canary'), percent: z.int().min(1).max(50) }),
      ])
      .optional()
      .meta({ title: 'Rollout' }),
    steps: z
      .array(z.object({ run: z.string() }))
      .optional()
      .meta({ title: 'Steps' }),
    env: z.record(z.string(), z.string()).optional().meta({ title: 'Environment' }),
    담당자: z.email().optional(),
  }),
)

test('a form with every kind of control: errors at their fields, a draft across a reload, and axe', async ({
  page,
  ask,
}) => {
  const { form, send, received } = await ask({ schema: release })
  const name = form.getByRole('textbox', exactly('Release name'))
  const budget = form.getByRole('textbox', exactly('Budget'))
  const mail = form.getByRole('textbox', exactly('담당자'))
  await expect(name).toBeVisible()
  await screenshot(page, 'form-empty')

  await budget.fill('1,000')
  await send()
  await expect(name).toBeFocused()
  await expect(name).toHaveAccessibleDescription(/This is required/)
  await expect(budget).toHaveAccessibleDescription(/can be read two ways/)
  await screenshot(page, 'form-errors')

  const value = {
    name: 'Spring',
    notes: 'One\nTwo',
    budget: 0,
    at: '2030-01-31T09:00:00+09:00',
    announce: false,
    region: 'Seoul',
    checks: ['Unit', 'Lint'],
    order: ['Speed', 'Cost', 'Safety'],
    rollout: { how: 'canary', percent: 5 },
    steps: [{ run: 'build' }, { run: 'test' }],
    env: { 'a.b': 'x' },
    담당자: 'team',
  }
  await enterValue(form, release, value, 'Answer')
  await budget.fill('1 234,5')
  await form.getByRole('button', exactly('Move Steps 2 up')).click()
  await page.reload()

  await send()
  await expect(mail).toHaveAccessibleDescription(/Must be an email address/)
  await expect(mail).toBeFocused()
  await inspect(page, 'form-full')
  await mail.fill('team@example.com')
  await expect(form.getByRole('alert')).toHaveCount(0)
  expect(await received()).toStrictEqual({
    ...value,
    budget: 1234.5,
    steps: value.steps.toReversed(),
    담당자: 'team@example.com',
  })
})

test('a ranked list is ordered by drag and by keyboard', async ({ page, ask }) => {
  const schema = { type: 'array', items: { enum: ['a', 'b', 'c', 'd'] }, 'x-beckon-widget': 'ranked' }
  const { form, received } = await ask({ schema })
  await form.getByRole('listitem').nth(3).dragTo(form.getByRole('listitem').nth(0))
  await form.getByRole('button', exactly('Move a down')).focus()
  await page.keyboard.press('Enter')
  await page.keyboard.press('Alt+ArrowDown')
  expect(await received()).toEqual(['d', 'b', 'c', 'a'])
})

test('a number key picks an option, and its JSON type is kept', async ({ page, ask }) => {
  const { form, received } = await ask({
    options: ['eu', { value: { zone: 2 }, label: 'US East', description: 'Cheaper' }],
  })
  await expect(form.getByRole('radio', { checked: false })).toHaveCount(2)
  await screenshot(page, 'form-options')
  await page.keyboard.press('2')
  expect(await received()).toEqual({ zone: 2 })
})

test('one of a thousand options is found by search', async ({ ask }) => {
  const { form, received } = await ask({ options: Array.from({ length: 1000 }, (_, n) => `host-${n}`) })
  await form.getByRole('searchbox').fill('T-987')
  await form.getByRole('searchbox').press('Enter')
  expect(await received()).toBe('host-987')
})

test('the Enter that ends a Korean word does not submit; the next one does', async ({ page, ask }) => {
  const { form, result } = await ask({ schema: { type: 'string' } })
  await form.getByRole('textbox').fill('배')
  const devtools = await page.context().newCDPSession(page)
  await devtools.send('Input.imeSetComposition', { text: '포', selectionStart: 1, selectionEnd: 1 })
  await devtools.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    code: 'Enter',
    windowsVirtualKeyCode: 229,
  })
  await devtools.send('Input.insertText', { text: '포' })
  await page.keyboard.type('!')
  await page.keyboard.press('Enter')
  expect((await result()).value).toBe('배포!')
})

test('a half-typed date is refused rather than left out, and a password is not kept in the draft', async ({
  page,
  ask,
}) => {
  const properties = { day: { type: 'string', format: 'date' }, phrase: { type: 'string', format: 'password' } }
  const { form, send } = await ask({ schema: { properties } })
  await form.getByLabel('phrase').fill('open sesame')
  await form.getByLabel('day').pressSequentially('01')
  await send()
  await expect(form.getByLabel('day')).toHaveAccessibleDescription(/Must be a date/)
  expect(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).not.toContain('sesame')
})

test('a time with no zone has a picker, and a pasted address loses the spaces around it', async ({ ask }) => {
  const schema = z.toJSONSchema(z.object({ daily: z.iso.time(), contact: z.email() }))
  const { form, received } = await ask({ schema })
  await expect(form.getByLabel('daily')).toHaveAttribute('type', 'time')
  await form.getByLabel('daily').fill('09:30')
  await form.getByLabel('contact').fill(' ops@example.com\n')
  expect(await received()).toStrictEqual({ daily: '09:30', contact: 'ops@example.com' })
})

test('a rule across fields is told in plain words', async ({ ask }) => {
  const { form, send } = await ask({ schema: schemaOf('plain-exactly-one-of') })
  await send()
  await expect(form.getByRole('alert')).toHaveText('Fill in "file" or "url".')
})

test('a slow pattern and thousands of fields freeze neither the tab nor the server', async ({ ask }) => {
  const many = Array.from({ length: 5000 }, (_, n) => [`p${n}`, { type: 'string' }])
  const schema = { properties: { word: { type: 'string', pattern: '^(a+)+$' }, ...Object.fromEntries(many) } }
  const { form, send, received } = await ask({ schema })
  await form.getByLabel('word').fill(`${'a'.repeat(60)}!`)
  await send()
  await expect(form.getByRole('alert')).toContainText('took too long')
  await form.getByLabel('word').fill('aaa')
  await form.getByRole('button', { name: 'Show more fields' }).click()
  await form.getByLabel('p300', { exact: true }).fill('x')
  expect(await received()).toEqual({ word: 'aaa', p300: 'x' })
})

test('editing one argument leaves the others as they were, and adds no default', async ({ page, addAgent }) => {
  const agent = await addAgent()
  const args = { port: '8080', count: 2, dry: false, tags: [], unlisted: null, script: 'a\r\nb' }
  const properties = {
    port: { type: ['number', 'string'] },
    count: { type: 'integer' },
    script: { type: 'string' },
    retries: { default: 3, type: 'integer' },
  }
  const action = { tool: 'deploy', args, input_schema: { type: 'object', properties } }
  const { body } = await agent.post('/requests', { dimension: 'authority', question: 'Deploy?', action })
  await page.goto(body.url)
  await page.getByRole('button', exactly('Edit')).click()
  await page.getByRole('textbox', exactly('count')).fill('3')
  await page.getByRole('textbox', exactly('script')).fill('a\nb\nc')
  await screenshot(page, 'form-arguments')
  await page.getByRole('button', { name: /^Allow/ }).click()
  const { result } = (await agent.get(`/requests/${body.id}?wait=20`)).body
  expect(result.args).toStrictEqual({ ...args, count: 3, script: 'a\r\nb\r\nc' })
})

test('a settled answer is read under its labels, as text', async ({ page, admin, addAgent }) => {
  const value = {
    name: '<b>Spring</b>',
    notes: 'Faster search.\nNo more flicker.',
    budget: null,
    announce: true,
    checks: ['Unit', 'Lint'],
    order: ['Safety', 'Speed', 'Cost'],
    rollout: { how: 'canary', percent: 5 },
  }
  const question = { dimension: 'information', question: 'How should this release go out?', schema: release }
  const { body } = await (await addAgent()).post('/requests', question)
  await admin.post(`/requests/${body.id}/answer`, { value })
  await page.goto(body.url)
  await page.getByRole('button', { name: /^Show \d+ hidden lines/ }).click()
  const answer = page.getByRole('article').locator('pre')
  await expect(answer).toContainText('Release name: <b>Spring</b>')
  await expect(answer).toContainText('Yes Checks: • Unit • Lint Priorities: 1. Safety')
  await inspect(page, 'form-settled')
})

test('a missed pattern says what to enter', async ({ page, ask }) => {
  const ticket = { title: 'Ticket', type: 'string', pattern: '^[A-Z]{3}-\\d+$', examples: ['OPS-12'] }
  const { form, send } = await ask({ schema: { properties: { ticket } } })
  await form.getByLabel('Ticket').fill('12')
  await send()
  await expect(form.getByRole('alert')).toContainText(`For example: “OPS-12”. The agent’s pattern: ${ticket.pattern}`)
  await screenshot(page, 'form-pattern')
})

test('a long form sends the defaults that were drawn, and no others', async ({ ask }) => {
  const properties = Object.fromEntries(
    Array.from({ length: 450 }, (_, n) => [`p${n}`, { type: 'number', default: n }]),
  )
  const { form, send, received } = await ask({ schema: { properties, required: ['p250'] } })
  await send()
  await expect(form.getByRole('alert')).toHaveText('p250: This is required.')
  await form.getByRole('button', { name: 'Show more fields' }).click()
  await expect(form.getByLabel('p250', { exact: true })).toHaveValue('250')
  const drawn = await form.locator('label[for]').allTextContents()
  expect(drawn).not.toContain('p449')
  expect(Object.keys(await received())).toEqual(drawn)
})
