import { expect, type Locator } from '@playwright/test'
import type { JsonSchema } from '../lib/contract/common.ts'
import { fieldTree } from '../lib/core/forms/field-tree.ts'
import { type FormNode, readForm } from '../lib/core/forms/read-form.ts'
import { toDraft } from '../lib/core/forms/to-draft.ts'

const named = (name: string) => ({ name, exact: true })

const button = (scope: Locator, name: string): Locator => scope.getByRole('button', named(name)).last()

async function press(toggle: Locator): Promise<void> {
  if ((await toggle.getAttribute('aria-pressed')) !== 'true') await toggle.click()
}

async function clickIfThere(locator: Locator): Promise<void> {
  if (await locator.count()) await locator.click()
}

async function pick(group: Locator, role: 'radio' | 'checkbox', label: string, checked = true): Promise<void> {
  await group.getByRole(role, named(label)).first().setChecked(checked)
}

/** The element that holds a field's label, control and buttons, among the fields directly inside `scope`. */
async function frameOf(scope: Locator, label: string): Promise<Locator> {
  const labels = scope.locator('label[for], legend').filter({ has: scope.page().getByText(label, { exact: true }) })
  await expect(labels.first()).toBeAttached()
  const depths = await labels.evaluateAll((all) =>
    all.map((each) => document.evaluate('count(ancestor::*)', each).numberValue),
  )
  return labels.nth(depths.indexOf(Math.min(...depths))).locator('..')
}

async function leaveOut(frame: Locator, { field, label }: FormNode): Promise<void> {
  if (field.kind === 'text' || field.kind === 'number') await frame.getByLabel(label, { exact: true }).fill('')
  else await clickIfThere(button(frame, `Clear ${label}`))
}

async function enterList(frame: Locator, node: FormNode): Promise<void> {
  const rows = frame.locator('ol').first().locator('> li')
  if (node.children.length === 0 && !node.required) await press(button(frame, `Empty list for ${node.label}`))
  for (const [index, child] of node.children.entries()) {
    if ((await rows.count()) <= index) await button(frame, `Add item to ${node.label}`).click()
    await enterNode(rows.nth(index), child)
  }
}

async function enterObject(frame: Locator, node: FormNode): Promise<void> {
  const inside = frame.locator('> div').first()
  for (const child of node.children.filter(({ row }) => !row)) await enterNode(inside, child)
  for (const [index, child] of node.children.filter(({ row }) => row).entries()) {
    await button(frame, `Add entry to ${node.label}`).click()
    const row = inside.locator('> div > ul > li').nth(index)
    await row.getByRole('textbox', named(`Name ${index + 1}`)).fill(child.label)
    await enterNode(row, child)
  }
}

async function enterNode(scope: Locator, node: FormNode): Promise<void> {
  const { field, draft, label, value } = node
  const frame = await frameOf(scope, label)
  const box = frame.getByLabel(label, { exact: true })
  if (value === undefined) return leaveOut(frame, node)
  if (draft.kind === 'null') return press(button(frame, `None for ${label}`))
  if (draft.kind === 'text' && value === '')
    return box.fill('').then(() => press(button(frame, `Empty text for ${label}`)))
  if ('text' in draft) return box.fill(draft.text)
  if (draft.kind === 'moment') {
    await box.fill(draft.local.replace(/:00(\.0+)?$/, ''))
    await frame.getByRole('combobox', named('Time zone')).selectOption(draft.zone ?? '')
  } else if (field.kind === 'const' && (field.needsTick || !node.required)) {
    await frame.getByRole('checkbox').check()
  } else if (field.kind === 'choice') {
    await pick(frame, 'radio', field.options.find((option) => option.value === value)?.label ?? '')
  } else if (field.kind === 'multi-choice') {
    for (const option of field.options)
      await pick(frame, 'checkbox', option.label, (value as unknown[]).includes(option.value))
  } else if (field.kind === 'union' && draft.kind === 'union') {
    await pick(frame, 'radio', field.branches()[draft.branch]?.label ?? '')
    for (const child of node.children) await enterNode(frame.locator('> div').first(), child)
  } else if (field.kind === 'object' || field.kind === 'list') {
    await clickIfThere(frame.locator('> div').first().locator('> button'))
    await (field.kind === 'list' ? enterList(frame, node) : enterObject(frame, node))
  }
}

/**
 * Enters a value as a person would, by clicking and typing in the controls that carry its labels.
 * The field tree only plans the route; what the agent receives is the test.
 */
export async function enterValue(form: Locator, schema: JsonSchema, value: unknown, label: string): Promise<void> {
  const field = fieldTree(schema)
  await enterNode(form, readForm(field, toDraft(field, value), label))
}
