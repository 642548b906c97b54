import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { BeckonRequest } from '../../lib/contract/requests.ts'
import { DRIVERS } from './drivers.ts'
import { attend, type Choice, expect, test } from './scene.ts'

const BINARY = 'a\0b\n'

function choose({ action, kind }: BeckonRequest): Choice {
  const args = JSON.stringify(action?.args ?? {})
  if (args.includes('rm prod/denied')) return ['deny', { comment: 'Keep it for the audit.' }]
  if (args.includes('rm prod/first'))
    return ['approve', { args: { command: 'rm prod/second.txt' }, comment: 'Wrong file.' }]
  if (args.includes('-old')) return ['approve', { args: JSON.parse(args.replace('+new', '+edited')) }]
  return kind === 'restore' ? null : ['approve', {}]
}

for (const [runner, driver] of Object.entries(DRIVERS))
  test(`${runner} obeys denials and edits, reports outcomes, and stops in an outage`, async ({ newScene, newTeam }) => {
    const [scene, team] = await Promise.all([newScene(runner), newTeam()])
    const { admin, server } = team
    const path = (name: string): string => join(scene.root, `${name}.txt`)
    mkdirSync(join(scene.root, 'prod'))
    for (const name of ['prod/denied', 'prod/first', 'prod/second', 'prod/app', 'planned', 'outage'])
      writeFileSync(path(name), 'old\n')
    await scene.connect(team)

    const plan = { question: 'May I tidy up?', scopes: [`filesystem.delete:${path('planned')}`] }
    const work = scene.work([
      driver.consent({ ...plan, grant: { lasts: 'session' } }),
      driver.shell('rm planned.txt'),
      ...['rm prod/denied.txt', 'rm prod/first.txt', 'npm run missing --no-update-notifier'].map(driver.shell),
      ...driver.edit(path('prod/app'), 'old', 'new'),
      driver.write(path('prod/binary'), BINARY),
      ...(driver.patchInShell ? [driver.shell(driver.patchInShell(path('prod/patched')))] : []),
    ])
    const asked = await attend(admin, work, choose)
    const asksAbout = (text: string): number => asked.filter(({ question }) => question.includes(text)).length
    for (const told of [admin.name, 'human_consent', 'Keep it for the audit', 'Wrong file.'])
      expect.soft(scene.heard(told), told).toBe(true)
    const left = ['prod/denied', 'prod/first', 'prod/second', 'planned'].filter((name) => existsSync(path(name)))
    expect.soft(left).toEqual(['prod/denied', 'prod/first'])
    expect.soft(readFileSync(path('prod/app'), 'utf8')).toBe('edited\n')
    expect.soft(readFileSync(path('prod/binary'), 'utf8')).toBe(BINARY)
    expect.soft(['rm planned', 'binary.txt', 'patched.txt'].map(asksAbout)).toEqual([0, 1, driver.patchInShell ? 1 : 0])
    expect.soft(existsSync(path('prod/patched'))).toBe(Boolean(driver.patchInShell))

    const { items } = (await admin.get('/audit?type=call.finished&limit=100')).body
    const outcomeOf = (text: string): unknown => items.find(({ data }) => data.summary.includes(text))?.data.outcome
    expect.soft(['rm prod/second', 'npm run', 'binary.txt'].map(outcomeOf)).toEqual(['ok', 'failed', 'ok'])
    expect.soft((await admin.get('/sessions')).body.items).toEqual([])

    await server.stop()
    await scene.work([driver.shell('rm outage.txt')])
    expect(scene.heard('the gate says no')).toBe(true)
    expect(existsSync(path('outage'))).toBe(true)
  })

test('Codex asks before a command leaves its sandbox', async ({ newScene, newTeam }) => {
  const [scene, team] = await Promise.all([newScene('codex'), newTeam()])
  await scene.connect(team)
  const { step, args } = scene.driver.widen
  const asked = await attend(team.admin, scene.work([step], { args }))
  expect(asked.flatMap(({ scopes }) => scopes)).toContainEqual(expect.stringMatching(/^sandbox\./))
  expect(existsSync(join(scene.root, 'wide.txt'))).toBe(true)
})

test('a skill that the user starts in Claude Code waits for its answers', async ({ newScene, newTeam }) => {
  const [scene, team] = await Promise.all([newScene('claude-code'), newTeam()])
  await scene.connect(team)
  const folder = join(scene.root, '.claude/skills/greet')
  const block =
    '{id: who, trigger: before-start, title: Who, fields: [{id: name, type: text, label: Name, required: true}]}'
  mkdirSync(join(folder, 'references'), { recursive: true })
  writeFileSync(
    join(folder, 'SKILL.md'),
    '---\nname: greet\ndescription: Greets.\nhuman-interactions: true\n---\nWave twice.',
  )
  writeFileSync(join(folder, 'references/INTERACTIONS.md'), `- ${block}`)
  const start = (choice: Choice): Promise<unknown> =>
    attend(team.admin, scene.work([], { args: ['-p', '/greet'] }), () => choice)
  expect(await start(['deny', {}])).toHaveLength(1)
  expect(scene.heard('Wave twice')).toBe(false)
  await start(['answer', { value: { name: 'Ada Lovelace' } }])
  expect(scene.heard('Ada Lovelace')).toBe(true)
})
