import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { decideNext, nextPending, requestsOf } from '../lib/server/testing/pending.ts'
import { NOW, terminal } from './fixtures/hook-session.ts'
import { writeFiles } from './fixtures/hosts.ts'
import { expect, runCli, scratchDir, test } from './fixtures/index.ts'

/** A session whose events are no calls. `hook` gives all that the hook's process did. */
async function steered(runner, team) {
  const made = await terminal(runner, team)
  const hook = (name: string, fields = {}, flags: string[] = []) =>
    runCli(['hook', runner, ...flags], { env: made.env, input: JSON.stringify({ ...made.event(name), ...fields }) })
  const session = async () => (await team.admin.get(`/sessions?agent_id=${made.agent.id}`)).body.items[0]
  const tell = async (text: string) => team.admin.post(`/sessions/${(await session()).id}/messages`, { text })
  const listen = (message = 'Done.') => hook('Stop', { last_assistant_message: message }, ['--listen', '60'])
  const finished = (last_message = 'Done.') => expect.poll(session).toMatchObject({ state: 'finished', last_message })
  return { ...made, hook, session, tell, listen, finished }
}

test('Cursor: a turn is reported with what it changed, and a waiting message is its follow-up, once', async ({
  team,
}) => {
  const { root, hook, session, tell } = await steered('cursor', team)
  writeFiles(root, { 'kept.txt': 'a\n', 'gone.txt': 'a\n', 'theirs.txt': 'a\n' })
  const script = 'git init -qb topic && git add -A && git -c user.name=A -c user.email=a@example.com commit -qm Start'
  execFileSync('sh', ['-ec', script], { cwd: root, env: { PATH: process.env.PATH, HOME: scratchDir() } })
  writeFiles(root, { 'theirs.txt': 'earlier work\n', 'notes.txt': 'earlier work\n' })
  expect(JSON.parse((await hook('beforeSubmitPrompt', { prompt: 'Tidy\0 up' })).stdout)).toEqual({ continue: true })
  writeFiles(root, { 'kept.txt': 'a\nb\n', 'new\tfile.txt': 'a\nb\nc' })
  rmSync(`${root}/gone.txt`)
  await hook('afterAgentResponse', { text: 'It is tidy.' })
  const stop = async () => JSON.parse((await hook('stop', { status: 'completed' }, ['--listen', '60'])).stdout)
  expect(await stop()).toEqual({})
  const { body } = await team.admin.get(`/sessions/${(await session()).id}`)
  expect(body).toMatchObject({
    title: 'Tidy\uFFFD up',
    branch: 'topic',
    state: 'finished',
    last_message: 'It is tidy.',
  })
  expect(body.changes.files.map(({ path, added, removed }) => [path, added, removed])).toEqual([
    ['gone.txt', 0, 1],
    ['kept.txt', 1, 0],
    ['new\tfile.txt', 3, 0],
  ])
  for (const text of ['One', 'Two']) await tell(text)
  expect((await stop()).followup_message).toMatch(/^Your user.*One.*Your user.*Two$/s)
  expect(await stop()).toEqual({})
})

test('a listener gives way to typing and to a later one, and outlasts a crash of Beckon', async ({ newTeam }) => {
  const team = await newTeam()
  const { hook, session, tell, listen, finished } = await steered('claude-code', team)
  await hook('UserPromptSubmit', { prompt: 'First' })
  const first = listen()
  await finished()
  await hook('UserPromptSubmit', { prompt: 'Second' })
  expect(await first).toMatchObject({ code: 0, stderr: '' })
  expect(await session()).toMatchObject({ title: 'First', state: 'working', turn_request_id: null })

  const listeners = [listen(), listen()]
  await finished()
  await team.server.restart()
  await tell('Go on')
  const woken = (await Promise.all(listeners)).filter(({ code }) => code === 2)
  expect(woken).toMatchObject([{ stderr: expect.stringMatching(/^Your user.*\n\nGo on$/) }])
})

test('a plan that is approved after its turn has ended wakes the session, which collects it', async ({ team }) => {
  const { agent, call, listen } = await steered('claude-code', team)
  const propose = () => call(['ExitPlanMode', { plan: '1. Do it' }], NOW)
  expect((await propose()).text).toContain('still pending')
  const { id } = await nextPending(agent)
  const woken = listen()
  await expect.poll(async () => (await team.admin.get(`/requests?agent_id=${agent.id}`)).body.items).toHaveLength(2)
  await team.admin.post(`/requests/${id}/answer`, { value: 'approve' })
  expect(await woken).toMatchObject({ code: 2, stderr: expect.stringContaining('decided on your plan') })
  expect(await propose()).toMatchObject({ decision: 'allow', input: { plan: '1. Do it' } })
})

test('the runner’s own prompt is a card, which admits nothing at the gate and clears with the prompt', async ({
  team,
}) => {
  const { agent, event, send, call, hook } = await steered('claude-code', team)
  const push = ['Bash', { command: 'git push' }]
  const prompt = () => send(event('PermissionRequest', push))
  for (const [verb, decision] of [
    ['deny', 'deny'],
    ['approve', 'allow'],
  ]) {
    const asked = prompt()
    await decideNext(team.admin, agent, verb)
    expect((await asked).decision).toBe(decision)
  }
  const answeredThere = prompt()
  await nextPending(agent)
  await hook('Notification', { notification_type: 'permission_prompt', message: 'It needs your permission' })
  await send({ ...event('PostToolUse', push), tool_response: {} })
  expect((await answeredThere).decision).toBeUndefined()
  expect((await requestsOf(agent)).map(({ status }) => status).sort()).toEqual(['approved', 'cancelled', 'denied'])
  expect((await call(push, NOW)).text).toContain('still pending')
})

test('Gemini CLI: its questions are answered in the inbox, and its own prompt is pointed to', async ({ team }) => {
  const { agent, call, hook, session } = await steered('gemini', team)
  const asked = call(['ask_user', { questions: [{ question: 'Which name?', header: 'Name', type: 'text' }] }])
  await decideNext(team.admin, agent, 'answer', { value: { q1: 'Ada' } })
  expect((await asked).text).toContain('{"Which name?":"Ada"}')
  await hook('Notification', { notification_type: 'ToolPermission', message: 'Tool Edit requires editing' })
  expect((await nextPending(agent)).question).toContain('in its terminal: Tool Edit')
  await hook('AfterAgent', { prompt_response: 'Done.' })
  expect(await session()).toMatchObject({ state: 'finished', awaits: [] })
})
