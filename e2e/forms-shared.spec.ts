import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from './fixtures/index.ts'

const folder = `${process.env.BECKON_SHARED_DIR}/cases`
const read = (path) => JSON.parse(readFileSync(`${folder}/${path}`, 'utf8'))
const question = (schema) => ({ dimension: 'information', question: 'Which value?', schema })
/** Cancels what is still pending, which would otherwise fill the inbox for later tests. */
async function tidy(agent) {
  const { items } = (await agent.get('/requests?status=pending&limit=1000')).body
  for (const { id } of items) await agent.post(`/requests/${id}/cancel`)
}

test.skip(!process.env.BECKON_SHARED_DIR, 'These cases are other people’s data, read from BECKON_SHARED_DIR.')

/** The only values in these tools that have no shape: the entries of a free map, and a field with an empty schema. */
const SHAPELESS = { actions_run_trigger: ['Value 1'], projects_write: ['value'] }

test('the input schemas of real MCP tools draw, with JSON only for shapeless values', async ({ page, addAgent }) => {
  test.slow()
  const agent = await addAgent()
  const form = page.getByRole('main').locator('form').first()
  for (const { name, inputSchema } of read('mcp-tools.json')) {
    await page.goto((await agent.post('/requests', question(inputSchema))).body.url)
    await expect(form).toBeAttached()
    // Open every group, give every list a row, and pick a branch of every union.
    await form.evaluate(async (element) => {
      const pressed = new Set()
      const next = () =>
        [
          ...element.querySelectorAll('button, fieldset:not([role]) > div > div > div > div:last-child [type=radio]'),
        ].find((each) => !pressed.has(each) && (each.matches('input') || each.textContent.startsWith('Add ')))
      for (let control = next(); control; control = next()) {
        pressed.add(control)
        control.click()
        await new Promise(requestAnimationFrame)
      }
    })
    const labels = await form.locator('label[for], legend').allTextContents()
    const expected = Object.entries(inputSchema.properties).map(([key, { title }]) => title ?? key)
    expect(labels, name).toEqual(expect.arrayContaining(expected))
    const editors = await form
      .locator('[data-json-editor]')
      .evaluateAll((all) => all.map((each) => each.labels[0].textContent))
    expect(editors, name).toEqual(SHAPELESS[name] ?? [])
  }
  await tidy(agent)
})

test('the REST API agrees with at least 99% of the JSON Schema test suite', async ({ admin, addAgent }) => {
  test.slow()
  const agent = await addAgent()
  const samples = readdirSync(`${folder}/json-schema-suite`)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => read(`json-schema-suite/${name}`))
    .flatMap(({ schema, description, tests }) => tests.map((each) => ({ ...each, schema, group: description })))
  const misses = []
  for (const { schema, group, description, data, valid } of samples) {
    const created = await agent.post('/requests', question(schema))
    const reply = created.status === 201 && (await admin.post(`/requests/${created.body.id}/answer`, { value: data }))
    if (!reply || reply.status !== (valid ? 200 : 422)) misses.push(`${group}: ${description}`)
  }
  await tidy(agent)
  console.log(`${samples.length - misses.length} of ${samples.length} agree`, misses)
  expect(misses.length).toBeLessThanOrEqual(samples.length / 100)
})
