import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest'
import { factsSchema } from '../../contract/facts.ts'
import { classify } from '../../core/classify/classify.ts'
import { claudeCode } from '../agents/claude-code/hook.ts'
import { lookUp } from './look-up.ts'

// The commands are data. Nothing runs them.

const home = realpathSync(mkdtempSync(join(tmpdir(), 'beckon-look-up-')))
const root = join(home, 'shop')
const git = (line) =>
  execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...line.split(' ')], {
    cwd: root,
    env: { PATH: process.env.PATH, HOME: home },
  })
const scripts = {
  test: 'vitest run "$ONLY"',
  ship: 'npm run build && npm run upload',
  upload: 'wrangler deploy',
  again: 'npm run again',
  prefresh: 'prisma migrate reset',
  fresh: 'echo done',
}
const FILES = {
  '.gitignore': '.env\n',
  '.env': '\uFEFFSTRIPE_KEY=abc\r\nPORT=3000\r\n',
  '.env.example': 'ONLY_IN_EXAMPLE=\n',
  'keys/.env.jwt': `KEY="-----BEGIN\n${'A'.repeat(64)}\n-----END"\n`,
  '.npmrc': 'save-exact=true\n',
  'web/.npmrc': '//registry.example.com/:_authToken=0123456789abcdef\n',
  'web/package.json': JSON.stringify({ name: '@shop/web', scripts: { go: 'git push origin main' } }),
  'node_modules/a/.env': 'ONLY_IN_A_PACKAGE=1\n',
  'billing/a.ts': 'STRIPE_KEY\n',
  'package.json': `\uFEFF${JSON.stringify({ scripts })}`,
  'composer.json': JSON.stringify({ scripts: { fresh: ['@php artisan migrate:fresh'] } }),
  Makefile:
    'TAG := 1\r\nall: build\r\nbuild:\r\n\t@go build $(FLAGS)\r\nimage: build\r\n\tdocker \\\r\n\t  push a:$(TAG)\r\nlive: image\r\n',
  '../.aws/credentials': 'aws_secret_access_key = abc\n',
}

beforeAll(() => {
  vi.stubEnv('HOME', home)
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), text)
  }
  symlinkSync('.env', join(root, 'notes.txt'))
  execFileSync('mkfifo', [join(root, 'billing/pipe.properties')])
  const setUp = 'init -q,add billing,commit -qm a,branch docs/guide,remote add origin git@github.com:Acme/shop.git'
  for (const line of setUp.split(',')) git(line)
})
afterAll(() => {
  vi.unstubAllEnvs()
  rmSync(home, { recursive: true })
})

function asks(name, input) {
  const { tool, args, shows } = claudeCode.map({ name, input, cwd: root })
  const facts = factsSchema.parse({ contained: true, ...lookUp(tool, args, root, shows) })
  const { needs } = classify({ tool, args, cwd: root, facts }, { root, rules: [], protectedPaths: [] })
  return needs.flatMap(({ scope, risk }) => (risk === 'low' ? [] : scope.replace(`${root}/`, '').replace(home, '~')))
}

describe('a command', () => {
  it.each([
    ['grep -rn STRIPE .', 'secret.read:.env'],
    ['grep -ri stripe_key', 'secret.read:.env'],
    [String.raw`grep -r 'NOTHING\|PORT=[0-9]\+' .`, 'secret.read:.env'],
    ['grep -r "$WHAT" keys', 'secret.read:keys/.env.jwt'],
    ['grep -rv STRIPE keys', 'secret.read:keys/.env.jwt'],
    ['rg -uu STRIPE', 'secret.read:.env'],
    ['rg --hidden BEGIN', 'secret.read:keys/.env.jwt'],
    ['grep -r aws_secret ~', 'secret.read:~/.aws/credentials'],
    ['grep PORT .*', 'secret.read:.env'],
    ['cat notes.txt', 'secret.read:.env'],
    ['cat web/.npmrc', 'secret.read:web/.npmrc'],
    ['cp -r keys copy', 'secret.read:keys/.env.jwt'],
    ['cut -d= -f1 keys/.env.jwt', 'secret.read:keys/.env.jwt'],
    ['npm run ship', 'infra.change'],
    ['cd billing && pnpm ship', 'infra.change'],
    ['npm run upload --dry-run', 'infra.change'],
    ['yarn fresh', 'database.write'],
    ['composer fresh', 'database.write'],
    ['pnpm --filter web go', 'git.push:origin/main'],
    ['npm --prefix web run go', 'git.push:origin/main'],
    ['make live', 'release.publish'],
    ['git checkout billing', 'git.destructive'],
    ['git checkout docs/guide', 'git.commit'],
    ['gh pr create --fill', 'forge.write:acme/shop'],
    ['GH_REPO=a/b gh pr create --fill', 'forge.write'],
  ])('%s needs %s', (command, scope) => expect(asks('Bash', { command })).toEqual([scope]))

  it.each([
    'grep -rn NOTHING .',
    "grep -r 'NOTHING|PORT' .",
    'grep -r stripe_key .',
    'grep -rl STRIPE .',
    'grep -r STRIPE billing',
    "grep -r STRIPE --include='*.ts' .",
    'grep -r STRIPE --exclude=.env .',
    'grep -r ONLY_IN .',
    'rg STRIPE; rg --hidden STRIPE; git grep STRIPE',
    'cat .npmrc billing/pipe.properties',
    "grep -v '^#' .env | cut -d= -f1",
    'cp -r billing copy',
    'npm test; npm run again; npm run missing; make',
    'npm run upload -- --dry-run',
  ])('%s passes', (command) => expect(asks('Bash', { command })).toEqual([]))

  it('takes a pattern that would never end for a match', () => {
    expect(asks('Bash', { command: "grep -rE '(A+)+B' keys" })).toEqual(['secret.read:keys/.env.jwt'])
  })
})

it('reads a runner’s search by what it would show', () => {
  expect(asks('Grep', { pattern: 'BEGIN', output_mode: 'content' })).toEqual(['secret.read:keys/.env.jwt'])
  expect(asks('Grep', { pattern: 'STRIPE', output_mode: 'content', glob: '*.{ts,env}' })).toContain('secret.read:.env')
  expect(asks('Grep', { pattern: 'STRIPE', output_mode: 'content' })).toEqual([])
  expect(asks('Grep', { pattern: 'STRIPE', path: '.env' })).toEqual([])
  expect(asks('Glob', { pattern: '**/.env*' })).toEqual([])
})
