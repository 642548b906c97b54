import fc from 'fast-check'
import { expect, test } from 'vitest'
import { classify } from './classify.ts'

const context = { root: '/repo', rules: [], protectedPaths: [] }
const shell = (command, more) => classify({ tool: 'shell', args: { command }, cwd: '/repo', ...more }, context)
const leave = (command, facts: object = { exit: {} }) =>
  shell(command, { required_authority: ['sandbox.leave'], facts })
const exits = ({ needs }) => needs.flatMap(({ scope }) => /^sandbox\.leave:?(.*)/.exec(scope)?.[1] ?? [])

test('a contained program is low risk, and what its text shows still counts', () => {
  const facts = { contained: true }
  const risks = ['uv run pytest', 'npm publish', 'pytest && git push'].map((each) => shell(each, { facts }).risk)
  expect(risks).toEqual(['low', 'high', 'high'])
  expect(shell('uv run pytest').risk).toBe('medium')
  expect(shell('pytest', { facts, server: { name: 'other' } }).needs).toContainEqual({
    scope: 'shell.exec:pytest',
    risk: 'medium',
  })
  expect(leave('pytest', { contained: true }).risk).toBe('high')
})

test.each([
  'git push -u origin topic 2>&1 | tail -5',
  `git add -A && git commit -m "$(cat <<'EOF'\nMend it\nEOF\n)" && git push`,
  'cd sub && git -C lib fetch origin main; echo "done $?"',
  'gh pr view 12 --json title --jq .title',
  `gh pr create --title 'See https://example.com' --body "$(cat notes.md)"`,
  'gh api repos/acme/repo/pulls | jq length',
  'ssh -o BatchMode=yes build uptime',
  'cp out.txt /srv/reports/',
])('%j leaves on its own scopes', (command) => {
  expect(exits(leave(command))).toEqual([])
  expect(exits(leave(command, {}))).not.toEqual([])
})

test.each([
  ['ls', ['ls']],
  ['git commit -m x', ['git']],
  ['docker ps | head', ['docker']],
  ['npm test && git push', ['git', 'npm']],
  ['./git push', ['./git']],
  ['env git push', ['env']],
  ['PATH=bin git push | cat', ['cat', 'git']],
  ['GIT_DIR=evil git fetch', ['git']],
  ['git -c credential.helper=./x fetch', ['git']],
  ['git fetch ./nested', ['git']],
  ['git fetch https://example.com/a.git', ['git']],
  ['git fetch origin "$(cat name)"', ['git']],
  ['git push; git commit -m $(cat words)', ['cat', 'git']],
  ['git pull -s mine', ['git']],
  ['git fetch --recurse-submodules', ['git']],
  ['git() { ./x; }; git push', ['./x', 'git']],
  ['gh pr view "$(./x)"', ['./x', 'gh']],
  ['gh pr view; echo $GH_TOKEN', ['echo', 'gh']],
  ['gh pr list --jq env', ['gh']],
  ['gh api https://example.com/data', ['gh']],
  ['gh pr list -R example.com/a/b', ['gh']],
  ['gh my-extension', ['gh']],
  ['ssh -o ProxyCommand=./x build', ['ssh']],
  ['ssh -F config build', ['ssh']],
  ['git fetch; curl localhost:5432', ['curl', 'git']],
  ['$TOOL', ['']],
])('%j needs consent to leave', (command, programs) => {
  expect(exits(leave(command))).toEqual(programs)
})

test('what the runner found on the disk makes a known exit ask, and is named', () => {
  const hooks = ['/repo/.husky/_/pre-push']
  expect(leave('git push', { exit: { hooks } }).leaving).toMatchObject({ programs: ['git'], hooks, full_access: false })
  for (const exit of [{ hooks }, { doubt: 'A nested repository.' }])
    expect(exits(leave('git push', { exit }))).toEqual(['git'])
  for (const command of ['docker ps', 'python3.12 a.py', 'npx tool', './run.sh'])
    expect(leave(command).leaving.full_access, command).toBe(true)
})

test('no level covers a host that is contacted from outside', () => {
  expect(leave('gh pr view; curl https://example.com').needs).toContainEqual({
    scope: 'network.external:example.com',
    risk: 'high',
  })
})

test('a program that is not known never leaves beside one that is', () => {
  const known = fc.constantFrom('git push', 'git fetch', 'gh pr view', 'ssh build ls')
  const other = fc.constantFrom('npm test', './x', 'sh x', 'eval x', '. x', 'trap x EXIT', 'hash -p x git', 'X=1')
  const joins = fc.constantFrom('A && B', 'B; A', 'A | B', 'A "$(B)"', 'A <(B)', 'if A; then B; fi', '(B); A', 'A\nB')
  const holds = fc.property(known, other, joins, (a, b, join) => {
    expect(exits(leave(join.replace(/[AB]/g, (name) => (name === 'A' ? a : b))))).not.toEqual([])
  })
  fc.assert(holds, { seed: 1, numRuns: 300 })
})
