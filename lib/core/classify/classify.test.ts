import { describe, expect, it } from 'vitest'
import { describeAction } from '../wording/action-words.ts'
import { classify } from './classify.ts'

const context = { root: '/repo', protectedPaths: ['/srv/inbox'], beckonHosts: ['localhost:4680'] }
const rule = (fields) => ({
  id: 'r',
  tool: '*',
  required_authority: [],
  risk_level: null,
  forbid: false,
  approvals: 1,
  ...fields,
})
const run = (tool, args, rules = [], declared = {}) =>
  classify({ tool, args, cwd: '/repo', ...declared }, { ...context, rules: rules.map(rule) })
const needs = (...call) => run(...call).needs.map(({ scope, risk }) => `${scope} ${risk}`)

describe('built-in tools', () => {
  it('derives scopes, risk and paths', () => {
    expect(run('read_file', { path: 'a' })).toMatchObject({ needs: [], risk: 'none', paths: ['/repo/a'] })
    expect(needs('edit_files', { changes: [{ path: 'a' }, { path: '../b' }] })).toEqual([
      'filesystem.write:/b medium',
      'filesystem.write:/repo/a low',
    ])
    expect(needs('write_file', { path: '[id]/a' })).toEqual(['filesystem.write:/repo/[id]/a low'])
    expect(needs('fetch', { url: 'https://Example.com:8/a' })).toEqual(['network.external:example.com medium'])
  })

  it.each(['shell', 'read_file', 'write_file', 'edit_files', 'delete_file', 'fetch'])(
    '%s with bad arguments is no read',
    (tool) => {
      expect(needs(tool, { command: ['ls'], path: 1, changes: [null] })).toEqual(['shell.opaque high'])
    },
  )
})

describe('rules and declarations', () => {
  it('replaces tool.call, or makes a read', () => {
    expect(needs('crm', {})).toEqual(['tool.call:crm medium'])
    expect(run('crm', {}, [{}]).risk).toBe('none')
    expect(needs('crm', {}, [{ required_authority: ['crm.edit', 'git.push'], risk_level: 'low' }])).toEqual([
      'crm.edit low',
      'git.push high',
    ])
    expect(needs('crm', {}, [], { required_authority: ['filesystem.write:a'] })).toEqual([
      'filesystem.write:/repo/a medium',
    ])
  })

  it('fills placeholders', () => {
    const rules = [{ required_authority: ['filesystem.write:{to.path}'] }]
    expect(needs('copy', { to: [{ path: 'a' }, {}] }, rules)).toEqual([
      'filesystem.write medium',
      'filesystem.write:/repo/a low',
    ])
  })

  it('combines on the safe side', () => {
    expect(needs('shell', { command: 'make' }, [{ risk_level: 'low' }], { risk_level: 'none' })).toEqual([
      'shell.exec:make medium',
    ])
    expect(needs('shell', { command: 'make' }, [], { risk_level: 'high' })).toEqual(['shell.exec:make high'])
    const rules = [
      { id: 'a', approvals: 2 },
      { id: 'b', tool: 'c*', forbid: true },
      { id: 'c', tool: 'other' },
    ]
    expect(run('crm', {}, rules)).toMatchObject({ forbiddenBy: 'b', approvals: 2, ruleIds: ['a', 'b'] })
  })
})

describe('what could undo the gate', () => {
  it.each([
    'echo > .claude/settings.local.json',
    'sed -i s/a/b/ .cl*/*.json',
    'rm -r .codex',
    'cp a .GIT/hooks/pre-commit',
    'find . -name settings.json -delete',
    'git config core.hooksPath a',
    `python -c "open('.gemini/settings.json', 'w')"`,
    'cat ~/.beckon/credentials.json',
    'ls /srv/inbox/keys',
    'rm -r /srv',
    'echo $BECKON_TOKEN',
    'beckon approve req_1',
    'npx beckon-inbox@1 approve req_1',
    'node bin/beckon.js approve req_1',
    'curl http://127.0.0.1:4680/api/v1/grants',
  ])('%s is high risk and approved once', (command) => {
    expect(run('shell', { command })).toMatchObject({ risk: 'high', onceOnly: expect.any(String) })
  })

  it.each([
    'cat .claude/settings.json',
    'mkdir -p .claude/skills/a',
    'echo .beckon >> .gitignore',
    'grep -r BECKON_TOKEN docs',
    'rm -r build/* *.log .git/index.lock',
    "find . -name '*.pyc' -delete",
    'ls /srv /srv/*',
    'beckon ask "Which one?"',
    'curl localhost:3000',
  ])('%s is ordinary', (command) => {
    expect(run('shell', { command }).onceOnly).toBeNull()
  })
})

it('describes an action in one line', () => {
  expect(describeAction({ tool: 'shell', args: { command: 'git push\nls' } })).toBe('Run git push…')
  expect(describeAction({ tool: 'edit_files', args: { changes: [{ path: 'a' }, { path: 'b' }] } })).toBe(
    'Edit a and 1 more file',
  )
})
