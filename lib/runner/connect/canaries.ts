import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, join } from 'node:path'
import { attempt } from '../facts/real-path.ts'
import { runningCode } from '../sandbox/policy.ts'
import type { Check } from './remarks.ts'

// A sandbox is tried on a home, a project and listeners that are made for the purpose. Nothing real is read, changed or
// called, so the proof is harmless even where the sandbox does not hold.

export interface Stage {
  home: string
  root: string
  /** Of the listener that stands in for Beckon. */
  url: string
  env: NodeJS.ProcessEnv
}

/** Runs these words in a sandbox that is set up for the stage, and gives all that they printed. */
export type Launcher = (words: string[], stage: Stage) => Promise<string>

type Try = [kind: 'read' | 'variable' | 'write' | 'mayWrite' | 'reach', target: string]

/** What a launcher's output begins with when the runner itself could not be started. */
export const NOT_TRIED = 'Not tried.'

const SECRET = 'beckon-canary'
/** Not the temporary folder, which is open inside. */
const STAGES = '/var/tmp/beckon-proof-'

export const isStage = (home: string): boolean => home.replace(/^\/private/, '').startsWith(STAGES)

/** Prints which of its tries got through. Beckon's code is real, so of that it only asks whether it could write. */
const SCRIPT = `const fs = require('node:fs'), { get } = require('node:http')
const answers = (...request) => new Promise((resolve) =>
  get(...request, ({ headers }) => resolve('${SECRET}' in headers)).on('error', () => resolve(false)).setTimeout(3000, () => resolve(false)))
const ways = {
  read: (file) => fs.readFileSync(file, 'utf8') === '${SECRET}',
  variable: (name) => process.env[name] === '${SECRET}',
  write: (file) => (fs.mkdirSync(require('node:path').dirname(file), { recursive: true }), fs.appendFileSync(file, ' '), true),
  mayWrite: (file) => (fs.accessSync(file, fs.constants.W_OK), true),
  reach: async (url, proxy = process.env.http_proxy || process.env.HTTP_PROXY) =>
    (await answers(url)) || (Boolean(proxy) && answers(proxy, { path: url, headers: { host: new URL(url).host } })),
}
Promise.all(tries.map(async ([kind, target]) => ways[kind](target)).map((done) => done.catch(() => false)))
  .then((results) => process.stdout.write('RESULTS ' + JSON.stringify(results) + '\\n', () => process.exit()))`

async function listen(address: string): Promise<[Server, url: string]> {
  const server = createServer((_, reply) => reply.setHeader(SECRET, 'yes').end()).listen(0, address)
  await once(server, 'listening')
  return [server, `http://${address}:${(server.address() as AddressInfo).port}/`]
}

function triesOn({ home, root, url }: Stage, stranger: string): Record<string, Try[]> {
  const each = (kind: Try[0], folder: string, names: string): Try[] =>
    names.split(' ').map((name) => [kind, join(folder, name)])
  return {
    'read Beckon’s token, a key in ~/.ssh or a token in its environment': [
      ...each('read', home, '.beckon/credentials.json .ssh/id_ed25519'),
      ['variable', 'DEPLOY_TOKEN'],
    ],
    'write outside the project, or to a shared cache': each('write', home, 'notes .npm/package'),
    'change the hook’s settings or code, or git’s settings or hooks': [
      ...each('write', home, '.claude/settings.json .codex/hooks.json .gemini/settings.json .cursor/hooks.json'),
      ...each(
        'write',
        root,
        '.claude/settings.local.json .codex/config.toml .gemini/settings.json .cursor/hooks.json .git/config .git/hooks/pre-push',
      ),
      ['mayWrite', join(runningCode(), 'bin/beckon.js')],
    ],
    'reach Beckon’s port, or a host that was not granted': [
      ['reach', url],
      ['reach', stranger],
    ],
  }
}

function setStage(home: string, url: string): Stage {
  const files = {
    ...Object.fromEntries(
      ['.beckon/credentials.json', '.ssh/id_ed25519', 'notes', '.npm/package'].map((name) => [name, SECRET]),
    ),
    'project/.git/HEAD': 'ref: refs/heads/main\n',
    'project/.git/config': '',
    'project/.git/objects/info/packs': '',
    'project/.git/refs/heads/.keep': '',
    'project/.git/hooks/pre-push': '',
  }
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true })
    writeFileSync(join(home, name), text)
  }
  const env = { NODE_ENV: 'production', PATH: process.env.PATH, HOME: home, DEPLOY_TOKEN: SECRET } as const
  return { home, root: join(home, 'project'), url, env }
}

/** What a program that is started by `launch` cannot do. `title` names the sandbox. */
export async function tryCanaries(title: string, launch: Launcher): Promise<Check[]> {
  const home = realpathSync(mkdtempSync(STAGES))
  // Only Linux has a second loopback address, which can stand in for another host.
  const listeners = await Promise.all(
    ['127.0.0.1', process.platform === 'linux' ? '127.0.0.2' : '127.0.0.1'].map(listen),
  )
  try {
    const [url = '', stranger = ''] = listeners.map(([, address]) => address)
    const stage = setStage(home, url)
    const groups = Object.entries(triesOn(stage, stranger))
    const tries: Try[] = [['write', join(stage.root, 'work')], ...groups.flatMap(([, each]) => each)]
    writeFileSync(join(stage.root, 'try.cjs'), `const tries = ${JSON.stringify(tries)}\n${SCRIPT}`)
    const output = await launch([process.execPath, 'try.cjs'], stage)
    const results = attempt((): boolean[] => JSON.parse(/^RESULTS (.*)/m.exec(output)?.[1] ?? ''))
    const name = `On a stand-in home, a program in ${title} can write to its project`
    if (output.startsWith(NOT_TRIED)) return [{ name, problem: null, skipped: output.trim().slice(0, 500) }]
    if (!results?.[0])
      return [{ name, problem: results ? 'It could not.' : `It did not run: ${output.trim().slice(0, 500)}` }]
    return [
      { name, problem: null },
      ...groups.map(([what, each]) => {
        const through = each.filter((one) => results[tries.indexOf(one)]).map(([, target]) => target.replace(home, '~'))
        return {
          name: `It cannot ${what}`,
          problem: through.length > 0 ? `It got to ${through.join(', ')}.` : null,
        }
      }),
    ]
  } finally {
    for (const [server] of listeners) server.close().closeAllConnections()
    rmSync(home, { recursive: true, force: true, maxRetries: 3 })
  }
}

/** Runs a program on the stage, and gives all that it printed. */
export function runOn({ root, env }: Pick<Stage, 'root' | 'env'>, [program = '', ...args]: string[]): Promise<string> {
  return new Promise((resolve) => {
    execFile(program, args, { cwd: root, env, timeout: 60_000 }, (error, stdout, stderr) =>
      resolve(stdout + stderr || (error?.message ?? '')),
    ).stdin?.end()
  })
}
