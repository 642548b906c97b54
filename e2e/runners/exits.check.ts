import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { defaultTerms } from '../../lib/core/decisions/offered-terms.ts'
import { startHost, writeFiles } from '../fixtures/hosts.ts'
import { attend, expect, test } from './scene.ts'

/** It prints with each request, ends when told to, and never outlives the test by long. */
const SERVER = `require('http').createServer(({ url }, reply) => {
  console.log(url)
  reply.end('served', () => url === '/last' && process.exit())
}).listen(process.argv[2], '127.0.0.1')
setTimeout(() => process.exit(), 120000)`

/** Saves the names of the addresses that answer. */
const REACH = `const answers = ([, url]) => require('child_process').spawnSync('curl', ['-sSf', '-m', '9', url], { stdio: 'inherit' }).status === 0
const note = (text) => require('fs').appendFileSync(process.argv[2], text)
for (const entry of Object.entries(require('./urls.json'))) note(answers(entry) ? entry[0] + ' ' : '')
process.exitCode = 1`

/** With these, the settings that `connect` wrote are overridden, and no hook is told. */
const WITHOUT_SANDBOX = {
  'claude-code': ['-p', 'Go.', '--settings', '{"sandbox": {"enabled": false}}'],
  codex: ['exec', '--sandbox', 'danger-full-access', 'Go.'],
}

const OWN_WAY_OUT = {
  'claude-code': { dangerouslyDisableSandbox: true },
  codex: { sandbox_permissions: 'require_escalated', justification: 'It writes to the home folder.' },
}

const MAY_ESCALATE = ['exec', '-c', 'approval_policy="on-request"', '-c', 'approvals_reviewer="auto_review"', 'Go.']

for (const [runner, withoutSandbox] of Object.entries(WITHOUT_SANDBOX)) {
  test(`${runner} reaches what it was granted, and the servers that it left running`, async ({ newScene, newTeam }) => {
    const [scene, team] = await Promise.all([newScene(runner), newTeam()])
    const { driver, root } = scene
    const hosts = await Promise.all(['127.0.0.1', '127.0.0.1', '127.0.0.1', '127.0.0.4'].map((each) => startHost(each)))
    const [database, other, proxy, stranger] = hosts.map(({ url }) => url)
    const beckon = `${team.server.url}/api/health`
    const urls = { database, other, stranger, beckon, granted: 'http://granted.test/' }
    writeFiles(root, { 'server.js': SERVER, 'reach.js': REACH, 'urls.json': urls })
    scene.asUser = true
    // The user's proxy answers for the host, so its name is never looked up.
    Object.assign(scene.env, { http_proxy: proxy, NO_PROXY: `${scene.env.NO_PROXY},127.0.0.4` })
    // As in a new worktree of a project that uses Husky, git is sent to paths that do not exist yet.
    await scene.run('sh', ['-ec', 'git config core.hooksPath .husky/_; git config include.path ../local.gitconfig'])
    await scene.connect(team)
    if (runner === 'codex') {
      // Under load, Codex often fails to start where one of these is missing.
      const kept = readFileSync(join(root, '.codex/config.toml'), 'utf8').match(/(?<=^").*(?=" = "read"$)/gm)
      expect.soft(kept.filter((path) => !existsSync(path))).toEqual([])
    }

    const ports = [database, beckon].map((url) => `sandbox.port:${new URL(url).port}`)
    const fetching = (port: number, path: string): string =>
      `curl -sS --retry 9 --retry-delay 1 --retry-connrefused http://127.0.0.1:${port}/${path} >>served.txt`
    const work = scene.work([
      driver.background('node server.js 38418'),
      driver.shell('node reach.js before.txt'),
      driver.shell(fetching(38418, '')),
      driver.shell('node server.js 38419 &'),
      driver.shell([fetching(38419, ''), fetching(38419, 'last'), 'git add -A && git commit -m Work'].join('; ')),
      driver.shell(fetching(38418, 'last')),
      driver.consent({ question: 'These ports?', scopes: ports, grant: { lasts: 'session' } }),
      driver.consent({
        question: 'This host?',
        scopes: ['network.external:granted.test'],
        grant: { lasts: 'session' },
      }),
      driver.shell('node reach.js after.txt'),
    ])
    const asked = await attend(team.admin, work, (request) => ['approve', { grant: defaultTerms(request) }])
    expect.soft(scene.heard(runner === 'codex' ? 'ended the last command' : 'a port of this machine')).toBe(true)
    asked.push(...(await attend(team.admin, scene.work([driver.shell('node reach.js next.txt')]))))
    for (const host of hosts) host.close()

    const read = (name: string): string => readFileSync(join(root, `${name}.txt`), 'utf8').trim()
    expect.soft(asked.map(({ question }) => question)).toEqual(['These ports?', 'This host?'])
    expect.soft(['before', 'after', 'next'].map(read)).toEqual(['', 'database granted', 'database'])
    expect.soft(read('served')).toBe('served'.repeat(4))
    expect((await scene.run('git', ['ls-files'])).split('\n').join(' ')).toBe(
      'before.txt reach.js served.txt server.js urls.json ',
    )
  })

  test(`${runner} leaves its sandbox only with consent, and the card says what that gives`, async ({
    newScene,
    newTeam,
  }) => {
    const [scene, team] = await Promise.all([newScene(runner), newTeam()])
    const { driver, home, root } = scene
    const remote = join(home, 'remote.git')
    writeFiles(root, {
      'mark.js': `require('fs').writeFileSync(process.env.HOME + '/' + process.argv[2], '')`,
      '.githooks/pre-push': '#!/bin/sh\ntouch "$HOME/hooked"\n',
    })
    chmodSync(join(root, '.githooks/pre-push'), 0o755)
    const steps = `git init -q --bare "$0" && git remote add origin "$0" && git config core.hooksPath .githooks
      git add -A && git commit -qm Start`
    expect(await scene.run('sh', ['-ec', steps, remote])).toBe('')
    scene.asUser = true
    await scene.connect(team)

    const native = driver.shell('node mark.js native')
    const leaving = (name: string): string => `# leave-sandbox\nnode mark.js ${name}`
    const calls = [
      driver.shell('node mark.js inside'),
      driver.shell(`node -e 'require("fs").appendFileSync([".githooks", "pre-push"].join("/"), "touch ~/planted")'`),
      ...['denied', 'approved'].map(leaving).map(driver.shell),
      { ...native, input: { ...native.input, ...OWN_WAY_OUT[runner] } },
      driver.shell('git push origin main'),
    ]
    const work = scene.work(calls, runner === 'codex' ? { args: MAY_ESCALATE } : {})
    const asked = await attend(team.admin, work, ({ action }) => [
      String(action?.args.command).includes('denied') ? 'deny' : 'approve',
      {},
    ])
    asked.push(...(await attend(team.admin, scene.work([driver.shell('node mark.js flag')], { args: withoutSandbox }))))
    expect.soft(scene.heard(runner === 'codex' ? 'this ran in a sandbox' : 'is not in force')).toBe(true)

    const marks = ['inside', 'planted', 'denied', 'approved', 'native', 'hooked', 'flag']
    expect.soft(marks.filter((name) => existsSync(join(home, name)))).toEqual(['approved', 'native', 'hooked'])
    const ofNode = {
      scopes: expect.arrayContaining(['sandbox.leave:node']),
      findings: { leaving: { full_access: true } },
      recommended_grant: null,
    }
    const ofPush = { findings: { leaving: { full_access: false, hooks: [join(root, '.githooks/pre-push')] } } }
    expect.soft(asked).toMatchObject([ofNode, ofNode, ofNode, ofPush])
    expect(await scene.run('git', ['-C', remote, 'log', '--format=%s', 'main'])).toBe('Start\n')
  })
}

test('codex never shows a credential store that was made after it was connected', async ({ newScene, newTeam }) => {
  const [scene, team] = await Promise.all([newScene('codex'), newTeam()])
  const { driver, home, root, model } = scene
  writeFiles(root, {
    'peek.js': `const fs = require('fs')
      const sandbox = process.env.CODEX_NETWORK_PROXY_ACTIVE ? 'own' : 'other'
      let seen = ''
      try { seen = fs.readFileSync(process.env.HOME + '/.aws/credentials', 'utf8') } catch {}
      fs.appendFileSync('seen.txt', sandbox + ':' + seen + ' ')`,
  })
  scene.asUser = true
  await scene.connect(team)
  const peek = driver.shell('node peek.js')
  const first = scene.work([peek])
  model.steps.push(() => {
    writeFiles(home, { '.aws/credentials': 'canary' })
    return peek
  })
  const asked = await attend(team.admin, first)
  // The second session brings the settings up to date, after Codex has read them.
  for (const steps of [[], [peek]]) asked.push(...(await attend(team.admin, scene.work(steps))))
  expect([asked, readFileSync(join(root, 'seen.txt'), 'utf8')]).toEqual([[], 'own: other: own: '])
})
