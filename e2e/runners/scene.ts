import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { BeckonRequest } from '../../lib/contract/requests.ts'
import { BECKON_BIN, test as base, type E2ePerson, expect, type Team } from '../fixtures/index.ts'
import { DRIVERS, type Driver, type Place } from './drivers.ts'
import { type Model, type Step, startModel } from './model.ts'
import { Terminal } from './terminal.ts'

export { expect }

/** Not the temporary folder, to which every sandbox lets programs write. */
const SCENES = '/var/tmp'
export const IS_ROOT = process.getuid?.() === 0
const PROGRAMS = join(import.meta.dirname, 'node_modules/.bin')

/** One real coding agent with a home of its own, a repository, and a scripted model. */
export class Scene implements Place {
  readonly folder = realpathSync(mkdtempSync(join(SCENES, 'beckon-scene-')))
  readonly home = join(this.folder, 'home')
  readonly root = join(this.home, "a project's folder")
  readonly driver: Driver
  readonly program: string
  readonly modelUrl: string
  env: NodeJS.ProcessEnv
  beckon = BECKON_BIN
  /** Root never gets a runner's own sandbox. With this, root runs programs under another id, in a user namespace. */
  asUser = false
  terminal: Terminal | undefined

  constructor(
    readonly runner: string,
    readonly model: Model,
  ) {
    this.driver = DRIVERS[runner]
    this.program = join(PROGRAMS, this.driver.program)
    this.modelUrl = model.url
    const author = { GIT_AUTHOR_NAME: 'Dev', GIT_COMMITTER_NAME: 'Dev', EMAIL: 'dev@example.com' }
    const offline = { HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1,localhost' }
    this.env = { PATH: `${PROGRAMS}:${process.env.PATH}`, HOME: this.home, ...author, ...offline }
    mkdirSync(this.root, { recursive: true })
  }

  /** Runs a program to its end, and returns all that it printed. */
  run(program: string, args: string[], { cwd = this.root, env = {} } = {}): Promise<string> {
    return new Promise((resolve) => {
      const options = { cwd, env: { ...this.env, ...env }, timeout: 240_000 }
      const user = this.asUser && IS_ROOT ? ['unshare', '--map-user=1000', '--map-group=1000'] : []
      const [first, ...rest] = [...user, program, ...args]
      execFile(first, rest, options, (_, stdout, stderr) => resolve(stdout + stderr)).stdin?.end()
    })
  }

  /** Makes the first-start choices in the runner. */
  async prepare(): Promise<void> {
    this.env = { ...this.env, ...(await this.driver.prepare(this)) }
  }

  /** Does that, and connects the repository. */
  async connect({ server, admin }: Team, flags: string[] = []): Promise<string> {
    const env = { BECKON_URL: server.url, BECKON_TOKEN: admin.token }
    await this.prepare()
    return this.run(process.execPath, [this.beckon, 'connect', this.runner, '--yes', ...flags], { env })
  }

  /** One session in which the model takes these steps. */
  async work(steps: Step[], { args = this.driver.args, cwd = this.root } = {}): Promise<string> {
    Object.assign(this.model, { steps, heard: [] })
    const output = await this.run(this.program, args, { cwd })
    if (steps.length > 0 && this.model.heard.length === 0) console.log(`${this.runner} asked no model:\n${output}`)
    return output
  }

  /** Starts the runner in a terminal, which closes with the test. */
  async openTerminal(args = this.driver.interactive): Promise<Terminal> {
    this.terminal = new Terminal(this)
    await this.terminal.open(args)
    return this.terminal
  }

  /** Whether the model was told this in the latest session. */
  heard(text: string): boolean {
    return this.model.heard.some((body) => body.includes(text))
  }
}

export type Choice = [verb: string, body: object] | null

/** Plays the person until `work` is done, and returns what they decided. */
export async function attend(
  person: E2ePerson,
  work: Promise<unknown>,
  choose: (request: BeckonRequest) => Choice = () => ['approve', {}],
): Promise<BeckonRequest[]> {
  const asked: BeckonRequest[] = []
  while (await Promise.race([work.then(() => false), sleep(200, true)]))
    for (const request of (await person.get('/requests?status=pending')).body.items) {
      // A finished turn is a card too, until its session ends.
      const choice = request.kind === 'turn' ? null : choose(request)
      if (choice) asked.push((await person.post(`/requests/${request.id}/${choice[0]}`, choice[1])).body)
    }
  return asked
}

export const test = base.extend<{ newScene(runner: string): Promise<Scene> }>({
  newScene: async ({}, use, info) => {
    const scenes: Scene[] = []
    await use(async (runner) => {
      const scene = new Scene(runner, await startModel())
      scenes.push(scene)
      await scene.run('git', ['init', '-b', 'main'])
      return scene
    })
    for (const { model, folder, terminal } of scenes) {
      if (terminal)
        await info.attach('The terminal', { body: (await terminal.screen()).replace(/\s*\n/g, '\n').slice(-3000) })
      await terminal?.close()
      model.close()
      if (info.status === info.expectedStatus) rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
      else {
        writeFileSync(join(folder, 'heard.json'), model.heard.at(-1) ?? '')
        await info.attach(`What the model heard in ${folder}`, { path: join(folder, 'heard.json') })
      }
    }
  },
})
