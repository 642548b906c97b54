import { ask, askConsent, button, card, heading, read, rows, run, submitByKey } from './fixtures/inbox.ts'
import { expect, screenshot, test } from './fixtures/index.ts'
import { inspect } from './fixtures/looks.ts'

test('a whole inbox is cleared by keyboard', async ({ page, addAgent }) => {
  const agent = await addAgent()
  const push = await run(agent, 'git push', { urgency: 'high' })
  const region = await ask(agent, 'Which region?', { options: ['eu', 'us'] })
  const install = await askConsent(agent, 'Install left-pad?')
  const later = await ask(agent, 'Rename the project?', { urgency: 'low', timeout_ms: 600_000 })
  const { keyboard } = page
  await page.goto(`/inbox?agent=${agent.id}`)
  await expect(rows(page)).toHaveText([/git push/, /Which region/, /left-pad/, /Rename/])

  await keyboard.press('j')
  await keyboard.press('ArrowDown')
  await expect(page).toHaveURL(`/requests/${install.id}?agent=${agent.id}`)
  await keyboard.press('k')
  await keyboard.press('ArrowUp')
  await keyboard.press('Enter')
  await expect(heading(page)).toBeFocused()
  await keyboard.press('3')
  await keyboard.press('a')
  await expect(button(page, 'Allow for 1 hour')).toBeFocused()
  await submitByKey(page, 'Allow for 1 hour')

  await expect(heading(page)).toHaveText(region.question)
  await expect(heading(page)).toBeFocused()
  await keyboard.press('2')
  await submitByKey(page, 'Send answer')

  await expect(heading(page)).toHaveText(install.question)
  await keyboard.press('d')
  await keyboard.type('Just use padStart.')
  await submitByKey(page, 'Deny')

  await expect(heading(page)).toHaveText(later.question)
  await keyboard.press('h')
  await expect(page.getByRole('button', { name: 'Until just before the deadline' })).toBeFocused()
  await keyboard.press('Enter')
  await expect(rows(page)).toHaveCount(0)

  expect((await read(agent, push.request_id)).result?.authority_grants).toMatchObject([{ lasts: 'standing' }])
  expect((await read(agent, region.id)).result?.value).toBe('us')
  expect(await read(agent, install.id)).toMatchObject({ status: 'denied', result: { comment: 'Just use padStart.' } })
  await page.goto(`/inbox?agent=${agent.id}&status=snoozed`)
  await expect(rows(page)).toHaveText([/Rename.*Snoozed/])
})

test('no letter, held key or hasty second press approves anything', async ({ page, addAgent }) => {
  const agent = await addAgent()
  const first = await askConsent(agent, 'First?')
  await askConsent(agent, 'Second?')
  const decisions: string[] = []
  page.on('request', (request) => request.url().endsWith('/approve') && decisions.push(request.url()))
  await page.goto(`/requests/${first.id}?agent=${agent.id}`)
  await expect(rows(page)).toHaveCount(2)
  await page.keyboard.type('aybcilmpqrstuvwz')

  // Pressed in the instant that the next card appears, however slow this machine is.
  await page.evaluate(() => {
    new MutationObserver((_, observer) => {
      if (document.querySelector('article h2')?.textContent !== 'Second?') return
      observer.disconnect()
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', ctrlKey: true, bubbles: true }))
    }).observe(document.body, { subtree: true, childList: true })
  })
  await page.keyboard.down('Control')
  await page.keyboard.down('Enter')
  await expect(heading(page)).toHaveText('Second?')
  await expect(button(page, 'Allow once')).toBeEnabled()
  await page.keyboard.down('Enter')
  await page.keyboard.up('Enter')
  await page.keyboard.up('Control')
  await button(page, 'Deny').click()
  await expect(page.getByText('Denied', { exact: true })).toBeVisible()
  expect(decisions).toEqual([expect.stringContaining(first.id)])
})

test('shortcuts work with a Korean layout, and sleep while an IME composes', async ({ page, addAgent }) => {
  const agent = await addAgent()
  await ask(agent, '첫 번째 질문')
  const second = await ask(agent, '어느 지역에 배포할까요?')
  await page.goto(`/inbox?agent=${agent.id}`)
  await expect(heading(page)).toHaveText('첫 번째 질문')
  const input = await page.context().newCDPSession(page)
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'ㅓ', code: 'KeyJ' })
  await expect(heading(page)).toHaveText(second.question)
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'ㅁ', code: 'KeyA' })
  await expect(card(page).getByRole('textbox')).toBeFocused()

  await input.send('Input.insertText', { text: '서' })
  await input.send('Input.imeSetComposition', { text: '우', selectionStart: 1, selectionEnd: 1 })
  await input.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    code: 'Enter',
    modifiers: 2,
    windowsVirtualKeyCode: 229,
  })
  await input.send('Input.insertText', { text: '울' })
  await submitByKey(page, 'Send answer')
  expect((await read(agent, second.id)).result?.value).toBe('서울')
})

test('arrivals move neither the selection nor the row under the pointer', async ({ page, addAgent }) => {
  const agent = await addAgent()
  const one = await ask(agent, 'One')
  const two = await ask(agent, 'Two')
  await ask(agent, 'Three')
  await ask(agent, 'Four')
  await page.goto(`/requests/${two.id}?agent=${agent.id}`)
  const pointed = rows(page).filter({ hasText: 'Three' })
  await pointed.hover()
  const place = await pointed.boundingBox()

  await ask(agent, 'Pressing', { urgency: 'high' })
  await agent.post(`/requests/${one.id}/cancel`)
  await expect(rows(page)).toHaveText([/One.*Withdrawn by the agent/, /Two/, /Three/, /Pressing/, /Four/])
  expect(await pointed.boundingBox()).toEqual(place)
  await heading(page).hover()
  await expect(rows(page)).toHaveText([/Pressing/, /Two/, /Three/, /Four/])
  await expect(heading(page)).toHaveText('Two')
})

test('search and filters live in the address, and sessions can be grouped', async ({ page, addAgent }) => {
  const agent = await addAgent()
  await ask(agent, 'Alpha colour?', { session: 'design', urgency: 'high' })
  await askConsent(agent, 'Beta install?', { session: 'build' })
  await ask(agent, 'Gamma colour?', { session: 'design', urgency: 'low' })
  await page.goto('/inbox?urgency=nonsense')
  await button(page, 'Filter').click()
  await page.getByLabel('Agent', { exact: true }).selectOption(agent.id)
  await expect(rows(page)).toHaveText([/Alpha/, /Beta/, /Gamma/])
  await page.getByRole('switch', { name: 'Group by session' }).check()
  await expect(rows(page)).toHaveText([/Alpha/, /Gamma/, /Beta/])
  await screenshot(page, 'filters')
  await page.getByLabel('Dimension').selectOption('authority')
  await expect(rows(page)).toHaveText([/Beta/])
  await page.getByLabel('Dimension').selectOption('')
  await page.getByLabel('Session', { exact: true }).selectOption('design')
  await page.keyboard.press('Escape')
  await page.keyboard.press('/')
  await page.keyboard.type('gamma')
  await expect(page).toHaveURL(`/inbox?agent=${agent.id}&session=design&q=gamma`)
  await page.reload()
  await expect(rows(page)).toHaveText([/Gamma/])

  await button(page, 'Filter').click()
  await page.getByLabel('Urgency').selectOption('high')
  await expect(page.getByText(`“gamma”, Agent: ${agent.name}, Session: design, Urgency: High`)).toBeVisible()
  await button(page, 'Clear the filters').click()
  await expect(page).toHaveURL('/inbox')
  await expect(page.getByRole('searchbox', { name: 'Search requests' })).toHaveValue('')
})

test('many are denied at once, or allowed once each where none is high risk', async ({ page, addAgent }) => {
  const agent = await addAgent()
  const calls = [
    await run(agent, 'npm install zod'),
    await run(agent, 'git commit -m "Add zod"'),
    await run(agent, 'git push', { urgency: 'low' }),
    await run(agent, 'rm -r dist', { urgency: 'low' }),
  ]
  await page.goto(`/inbox?agent=${agent.id}`)
  await expect(rows(page)).toHaveCount(4)
  await page.keyboard.type('xjxjx')
  await expect(page.getByText('High-risk requests are allowed one at a time.')).toBeVisible()
  await expect(button(page, 'Allow each once…')).toBeDisabled()
  await screenshot(page, 'bulk')
  await page.keyboard.press('x')
  await page.keyboard.press('ControlOrMeta+Enter')
  await expect(page.getByRole('dialog').getByRole('figure')).toHaveText([/npm install zod/, /git commit -m "Add zod"/])
  await screenshot(page, 'bulk-allow')
  await button(page, 'Allow 2 requests').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(rows(page)).toHaveCount(2)

  await page.keyboard.press('Shift+X')
  await page.keyboard.press('d')
  await page.keyboard.type('Not today.')
  await page.keyboard.press('ControlOrMeta+Enter')
  const settled = await Promise.all(calls.map(({ request_id }) => read(agent, request_id)))
  expect(settled.map(({ status }) => status)).toEqual(['approved', 'approved', 'denied', 'denied'])
  expect(settled[0]?.result?.authority_grants).toMatchObject([{ lasts: 'once' }])
  expect(settled[3]?.result?.comment).toBe('Not today.')
})

test('the palette runs commands, the sheet lists keys, and single keys can be switched off', async ({
  page,
  addAgent,
}) => {
  const agent = await addAgent()
  const first = await askConsent(agent, 'First?')
  await askConsent(agent, 'Second?')
  await page.goto(`/requests/${first.id}?agent=${agent.id}`)
  await expect(heading(page)).toHaveText('First?')
  await page.keyboard.type('gg')
  await expect(page).toHaveTitle(/Grants · Beckon$/)
  await page.goBack()
  await expect(heading(page)).toHaveText('First?')
  await page.keyboard.press('?')
  await inspect(page, 'shortcuts')
  await page.getByRole('switch', { name: 'Single-key shortcuts' }).uncheck()
  await page.keyboard.press('Escape')
  await expect(page.getByRole('dialog')).toBeHidden()
  await page.keyboard.press('j')

  await page.keyboard.press('ControlOrMeta+k')
  await inspect(page, 'palette')
  await page.keyboard.type('deny note')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('textbox', { name: 'Note to the agent' })).toBeFocused()
  await expect(heading(page)).toHaveText('First?')
})
