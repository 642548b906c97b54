import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { writeFiles } from '../fixtures/hosts.ts'
import { card, PHONE, press } from '../fixtures/inbox.ts'
import { expect, type Scene, test } from './scene.ts'

const TASK = 'Add a dark theme'

async function makeProject(scene: Scene): Promise<string> {
  writeFileSync(join(scene.root, 'theme.txt'), 'light\n')
  const remote = join(scene.home, 'remote.git')
  const steps = `git init -q --bare -b main "$0" && git remote add origin "$0" && git add -A && git commit -qm Start
    git push -qu origin main && git switch -qc dark`
  expect(await scene.run('sh', ['-ec', steps, remote])).toBe('')
  return remote
}

/** The owner, with a phone, and what they can see of the one session. */
async function owner({ admin, server }, newPage) {
  const page = await newPage(admin, { server, ...PHONE })
  const session = async () => (await admin.get('/sessions')).body.items[0]
  const pending = async () => (await admin.get('/requests?status=pending')).body.items
  async function open(verb: string): Promise<void> {
    await page.goto('/sessions')
    await page.getByRole('link', { name: `${verb}: ${TASK}` }).click({ timeout: 60_000 })
  }
  async function write(text: string): Promise<void> {
    await open('Reply')
    await page.getByRole('textbox', { name: 'Message to the agent' }).fill(text)
  }
  const listens = () =>
    expect.poll(pending).toContainEqual(expect.objectContaining({ kind: 'turn', agent_waiting: true }))
  return { page, session, pending, open, write, listens }
}

/** How often the conversation holds this text. */
const times = ({ model }: Scene, text: string): number =>
  (model.heard.findLast((body) => /"tools":\s*\[\s*\{/.test(body)) ?? '').split(text).length - 1

test('Claude Code plans, edits, pushes and takes its next tasks from a phone', async ({
  newScene,
  newTeam,
  newPage,
  pageProblems,
}) => {
  const [scene, team] = await Promise.all([newScene('claude-code'), newTeam()])
  const { driver, model, root } = scene
  const remote = await makeProject(scene)
  writeFiles(scene.home, { '.claude/settings.json': { permissions: { ask: ['Edit(**/guarded.txt)'] } } })
  await scene.connect(team)
  const { page, session, pending, open, write, listens } = await owner(team, newPage)
  const plan = (text: string) => [
    (heard: string) => driver.write(/\/var\/tmp\/[^" ]*\/plans\/[\w-]+\.md/.exec(heard)[0], text),
    { name: 'ExitPlanMode', input: {} },
  ]
  model.steps = [
    ...plan('1. Add **two** themes'),
    ...plan('1. Add **one** theme'),
    ...driver.edit(join(root, 'theme.txt'), 'light', 'dark'),
    ...['git commit -qam Darken', 'git push origin dark'].map(driver.shell),
  ]
  const terminal = await scene.openTerminal(['--permission-mode', 'plan'])
  await terminal.type(TASK)

  await open('Review')
  await expect(card(page).locator('li strong')).toHaveText('two')
  await press(page, 'Send it back')
  await page.getByLabel('Note to the agent').fill('One is enough')
  await press(page, 'Send it back')
  await expect.poll(() => scene.heard('One is enough')).toBe(true)
  await open('Review')
  await press(page, 'Approve the plan')
  await expect.poll(pending).toMatchObject([{ kind: 'call' }])
  await open('Review')
  await expect(card(page)).toContainText(/Darken/)
  await expect(card(page)).toContainText('The agent is waiting')
  expect(await terminal.screen()).toMatch(
    new RegExp(`git push origin dark.*Waiting for Beckon ${team.server.url}`, 's'),
  )
  await page.getByRole('button', { name: /^Allow once/ }).click()
  await listens()
  expect(await scene.run('git', ['-C', remote, 'show', 'dark:theme.txt'])).toBe('dark\n')
  const changes = { commits: 1, file_count: 1, added: 1, removed: 1 }
  expect(await session()).toMatchObject({
    title: TASK,
    branch: 'dark',
    state: 'finished',
    last_message: 'Done.',
    changes,
  })

  // The next task is sent while Beckon is down, and meets one of the person's own rules in Claude Code.
  model.steps = [driver.write(join(root, 'guarded.txt'), 'second\n')]
  await write(`Second task. ${'More words. '.repeat(1500)}Its end.`)
  await team.server.stop()
  await press(page, 'Send')
  await team.server.start()
  await expect.poll(() => scene.heard('Second task')).toBe(true)
  await open('Review')
  await expect(card(page)).toContainText('own rules ask')
  await page.getByRole('button', { name: /^Allow once/ }).click()
  await listens()
  expect(readFileSync(join(root, 'guarded.txt'), 'utf8')).toBe('second\n')
  expect(
    ['sent this from Beckon. It is an instruction, and approves no call:\\n\\nSecond task', 'Its end.'].map((text) =>
      times(scene, text),
    ),
  ).toEqual([1, 1])
  // The browser logs the calls that met the restart.
  pageProblems.length = 0

  // Left to itself, Claude Code lets a hook wake it only nine times in a row.
  const { id } = await session()
  for (let count = 1; count <= 10; count++) {
    await team.admin.post(`/sessions/${id}/messages`, { text: `Chore ${count}.` })
    await expect.poll(() => times(scene, `Chore ${count}.`)).toBe(1)
  }

  // Back at the desk: typing clears the card, and an interrupted call withdraws its own.
  await listens()
  model.steps = [driver.shell('git push --force origin dark')]
  await terminal.type('Force it')
  await expect.poll(pending).toMatchObject([{ kind: 'call' }])
  await terminal.press('Escape')
  await expect.poll(pending).toMatchObject([{ kind: 'turn' }])
})

test('Claude Code is woken by a late approval, and obeys pause and end', async ({ newScene, newTeam, newPage }) => {
  const [scene, team] = await Promise.all([newScene('claude-code'), newTeam()])
  const { driver, model, root } = scene
  const remote = await makeProject(scene)
  await scene.connect(team, ['--wait', '1'])
  const { page, session, pending, listens } = await owner(team, newPage)
  const push = driver.shell('git push origin dark')
  model.steps = [push]
  const terminal = await scene.openTerminal()
  await terminal.type(TASK)
  await listens()
  model.steps = [push]
  await team.admin.post(`/requests/${(await pending()).find(({ kind }) => kind === 'call').id}/approve`, {})
  await expect.poll(() => scene.run('git', ['-C', remote, 'branch'])).toContain('dark')
  await listens()

  const { id } = await session()
  await page.goto(`/sessions/${id}?view=details`)
  const file = join(root, 'later.txt')
  const writeAfter = (act) => async () => act().then(() => driver.write(file, 'later\n'))
  model.steps = [
    writeAfter(async () => {
      await press(page, 'Pause')
      await expect.poll(session).toMatchObject({ paused: true })
    }),
  ]
  await team.admin.post(`/sessions/${id}/messages`, { text: 'Write it' })
  await expect.poll(() => scene.heard('This session is paused')).toBe(true)
  await listens()
  model.steps = [
    writeAfter(async () => {
      await page.getByRole('button', { name: /^End session/ }).click()
      await page.getByRole('button', { name: 'End session', exact: true }).click()
      await expect.poll(session).toBeUndefined()
    }),
  ]
  await press(page, 'Resume')
  await expect.poll(() => scene.heard('A person ended this session')).toBe(true)
  expect([existsSync(file), await session()]).toEqual([false, undefined])
  model.steps = [driver.write(file, 'later\n')]
  await terminal.type('Go on after all')
  await expect.poll(() => existsSync(file)).toBe(true)
})

for (const runner of ['codex', 'gemini'])
  test(`${runner} finishes, takes a second task from a phone, and gives way to the keyboard`, async ({
    newScene,
    newTeam,
    newPage,
  }) => {
    const [scene, team] = await Promise.all([newScene(runner), newTeam()])
    const { driver, model, root } = scene
    await makeProject(scene)
    await scene.connect(team)
    const { page, session, pending, write, listens } = await owner(team, newPage)
    // Gemini CLI's hook listens only once the person has been away for a moment.
    model.steps = [driver.write(join(root, 'first.txt'), 'first\n'), () => sleep(runner === 'gemini' ? 8000 : 0)]
    const terminal = await scene.openTerminal()
    await terminal.type(TASK)
    await listens()
    expect(await session()).toMatchObject({ title: TASK, branch: 'dark', changes: { file_count: 1 } })

    model.steps = [driver.write(join(root, 'second.txt'), 'second\n')]
    await write('Second task')
    await press(page, 'Send')
    await expect.poll(session).toMatchObject({ state: 'finished', last_message: 'Done.', changes: { file_count: 2 } })
    await listens()
    expect(times(scene, 'approves no call:\\n\\nSecond task')).toBe(1)

    model.steps = [driver.shell('git push origin dark')]
    await terminal.type('Push it')
    await expect.poll(pending).toMatchObject([{ kind: 'call' }])
    await expect.poll(() => terminal.screen()).toContain(`Waiting for Beckon ${team.server.url}`)
    await terminal.press('Escape')
    await expect.poll(pending).not.toContainEqual(expect.objectContaining({ kind: 'call' }))
  })
