// Runs the real coding agents behind the hook, against a scripted model. Install them outside this project:
//   npm install --prefix DIR @anthropic-ai/claude-code @openai/codex @google/gemini-cli
//   npx tsx scripts/real-runners/main.ts DIR [RUNNER...]
// It prints one line of JSON for each runner, and leaves each transcript in DIR.
import { execFile } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { BECKON_BIN } from '../../e2e/fixtures/cli.ts'
import type { BeckonRequest } from '../../lib/contract/requests.ts'
import { startBeckon, type TestBeckon } from '../../lib/server/testing/beckon.ts'
import { DRIVERS, type Driver, type Scene } from './drivers.ts'
import { type Model, startModel } from './model.ts'

type Checks = Record<string, boolean>

const BINARY = 'a\0b\n'

function run(program: string, args: string[], { root, env }: Scene): Promise<string> {
  return new Promise((resolve) => {
    const options = { cwd: root, env, timeout: 300_000 }
    execFile(program, args, options, (_, stdout, stderr) => resolve(stdout + stderr)).stdin?.end()
  })
}

function makeScene(installed: string, { program }: Driver, modelUrl: string): Scene {
  const scratch = realpathSync(mkdtempSync(join(installed, `${program}-`)))
  const [home, root] = [join(scratch, 'home'), join(scratch, "a project's folder")]
  for (const folder of [home, join(root, 'prod'), join(root, '.git')]) mkdirSync(folder, { recursive: true })
  for (const name of ['denied', 'first', 'second', 'planned', 'outage', 'prod/app'])
    writeFileSync(join(root, `${name}.txt`), 'old\n')
  const env = { PATH: process.env.PATH, HOME: home, HTTPS_PROXY: modelUrl, NO_PROXY: '127.0.0.1' }
  return { program: join(installed, 'node_modules/.bin', program), home, root, modelUrl, env }
}

function decisionOn({ action, kind }: BeckonRequest): [verb: string, body: object] | null {
  const args = JSON.stringify(action?.args ?? {})
  if (args.includes('rm denied')) return ['deny', { comment: 'Keep it for the audit.' }]
  if (args.includes('rm first')) return ['approve', { args: { command: 'rm second.txt' }, comment: 'Wrong file.' }]
  if (args.includes('-old')) return ['approve', { args: JSON.parse(args.replace('+new', '+edited')) }]
  return kind === 'restore' ? null : ['approve', {}]
}

/** Plays the person until `work` is done, and returns what they were asked. */
async function attend({ admin }: TestBeckon, work: Promise<unknown>, decide = decisionOn): Promise<BeckonRequest[]> {
  const asked: BeckonRequest[] = []
  while (await Promise.race([work.then(() => false), sleep(100, true)]))
    for (const request of (await admin.get('/requests?status=pending')).body.items) {
      const decision = decide(request)
      if (decision) asked.push((await admin.post(`/requests/${request.id}/${decision[0]}`, decision[1])).body)
    }
  return asked
}

async function workingDay(beckon: TestBeckon, driver: Driver, scene: Scene, model: Model): Promise<Checks> {
  const { root, home } = scene
  const plan = { question: 'May I tidy up?', scopes: [`filesystem.delete:${root}/planned.txt`] }
  model.steps = [
    ...['rm denied.txt', 'rm first.txt', 'npm run missing --no-update-notifier'].map(driver.shell),
    driver.consent({ ...plan, grant: { lasts: 'session' } }),
    driver.shell('rm planned.txt'),
    ...driver.edit(join(root, 'prod/app.txt'), 'old', 'new'),
    driver.write(join(root, 'prod/binary.txt'), BINARY),
    ...(driver.patchInShell ? [driver.shell(driver.patchInShell(join(root, 'prod/patched.txt')))] : []),
  ]
  const work = run(scene.program, driver.args, scene)
  const asked = await attend(beckon, work)
  writeFileSync(join(home, 'transcript.txt'), [await work, ...model.heard].join('\n\n'))
  const heard = (text: string): boolean => model.heard.some((body) => body.includes(text))
  const exists = (name: string): boolean => existsSync(join(root, `${name}.txt`))
  const calls = await beckon.ctx.db.call.findMany()
  const outcomeOf = (text: string): unknown => calls.find(({ summary }) => summary.includes(text))?.outcome
  return {
    context_injected: heard(beckon.admin.name) && model.heard.some((body) => /human_consent/.test(body)),
    denial_blocks: exists('denied') && heard('Keep it for the audit'),
    edited_command_runs: exists('first') && !exists('second'),
    comment_reaches_model: heard('Wrong file.'),
    success_reported: outcomeOf('rm second') === 'ok',
    failure_reported: outcomeOf('npm run') === 'failed',
    plan_covers_step: !exists('planned') && !asked.some(({ question }) => question.includes('rm planned')),
    edited_diff_applies: readFileSync(join(root, 'prod/app.txt'), 'utf8') === 'edited\n',
    binary_write_asks_once:
      asked.filter(({ question }) => question.includes('binary.txt')).length === 1 &&
      exists('prod/binary') &&
      readFileSync(join(root, 'prod/binary.txt'), 'utf8') === BINARY &&
      outcomeOf('binary.txt') === 'ok',
    ...(driver.patchInShell && {
      shell_patch_asks_once:
        asked.filter(({ question }) => question.includes('patched.txt')).length === 1 &&
        exists('prod/patched') &&
        outcomeOf('patched.txt') === 'ok',
    }),
    session_ended: calls.length > 0 && (await beckon.admin.get('/sessions')).body.items.length === 0,
  }
}

async function widening(beckon: TestBeckon, { widen }: Driver, scene: Scene, model: Model): Promise<Checks> {
  if (!widen) return {}
  model.steps = [widen.step]
  const asked = await attend(beckon, run(scene.program, widen.args, scene))
  const wasAsked = asked.some(({ scopes }) => scopes.some((scope) => scope.startsWith('sandbox.')))
  return { leaving_sandbox_asks: wasAsked && existsSync(join(scene.root, 'wide.txt')) }
}

async function slashSkill(beckon: TestBeckon, scene: Scene, model: Model): Promise<Checks> {
  const folder = join(scene.root, '.claude/skills/greet')
  const block =
    '{id: who, trigger: before-start, title: Who, fields: [{id: name, type: text, label: Name, required: true}]}'
  mkdirSync(join(folder, 'references'), { recursive: true })
  writeFileSync(
    join(folder, 'SKILL.md'),
    '---\nname: greet\ndescription: Greets.\nhuman-interactions: true\n---\nWave twice.',
  )
  writeFileSync(join(folder, 'references/INTERACTIONS.md'), `- ${block}`)
  const start = async (verb: string, body: object): Promise<string> => {
    model.heard = []
    await attend(beckon, run(scene.program, ['-p', '/greet'], scene), () => [verb, body])
    return model.heard.join()
  }
  return {
    declined_skill_stops: !(await start('deny', {})).includes('Wave twice'),
    skill_gets_answers: (await start('answer', { value: { name: 'Ada Lovelace' } })).includes('Ada Lovelace'),
  }
}

async function tryRunner(installed: string, runner: string, driver: Driver): Promise<boolean> {
  const [beckon, model] = await Promise.all([startBeckon(), startModel()])
  const scene = makeScene(installed, driver, model.url)
  const person = { ...scene.env, BECKON_URL: beckon.url, BECKON_TOKEN: beckon.admin.secret }
  await run('git', ['init'], scene)
  await run(process.execPath, [BECKON_BIN, 'connect', runner, '--yes'], { ...scene, env: person })
  scene.env = { ...scene.env, ...(await driver.prepare(scene)) }
  const checks = {
    ...(await workingDay(beckon, driver, scene, model)),
    ...(await widening(beckon, driver, scene, model)),
    ...(runner === 'claude-code' && (await slashSkill(beckon, scene, model))),
  }

  await beckon.close()
  Object.assign(model, { steps: [driver.shell('rm outage.txt')], heard: [] })
  await run(scene.program, driver.args, scene)
  const told = model.heard.some((body) => body.includes('the gate says no'))
  checks.outage_blocks = told && existsSync(join(scene.root, 'outage.txt'))
  model.close()
  const version = /\d+\.\d+\.\d+/.exec(await run(scene.program, ['--version'], scene))?.[0]
  console.log(JSON.stringify({ runner, version, ...checks, transcript: join(scene.home, 'transcript.txt') }))
  return Object.values(checks).every(Boolean)
}

const [installed, ...wanted] = process.argv.slice(2)
if (!installed) throw new Error('Name the folder in which the coding agents are installed.')
for (const [runner, driver] of Object.entries(DRIVERS))
  if ((wanted.length === 0 || wanted.includes(runner)) && !(await tryRunner(realpathSync(installed), runner, driver)))
    process.exitCode = 1
