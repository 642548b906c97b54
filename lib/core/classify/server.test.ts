import fc from 'fast-check'
import { expect, test } from 'vitest'
import { RISKS, riskRank } from '../../contract/common.ts'
import { classify } from './classify.ts'

const context = { root: '/repo', rules: [], protectedPaths: [], trustedServers: ['files'] }
const rule = { id: 'r', tool: '*', required_authority: [], risk_level: null, forbid: false, approvals: 1 }

function judge(call, rules = []) {
  const { needs, risk } = classify({ args: {}, cwd: '/repo', ...call }, { ...context, rules })
  return [risk, ...needs.map(({ scope }) => scope)]
}

const [other, files] = [{ name: 'other' }, { name: 'files' }]

test.each([
  [{ server: other, tool: 'read_file', args: { path: 'a' }, risk_level: 'none' }, ['medium', 'tool.call:read_file']],
  [{ server: {}, tool: 'shell', args: { command: 'ls' } }, ['medium', 'tool.call:shell']],
  [{ server: other, tool: 'shell', args: { command: 'git push' } }, ['high', 'git.push', 'tool.call:shell']],
  [{ server: other, tool: 'fetch', args: { id: 7 } }, ['medium', 'tool.call:fetch']],
  [{ server: other, tool: 'save', required_authority: ['git.commit'] }, ['medium', 'git.commit', 'tool.call:save']],
  [{ server: other, tool: 'wipe', risk_level: 'high' }, ['high', 'tool.call:wipe']],
  [{ server: files, tool: 'search' }, ['medium', 'tool.call:search']],
  [{ server: files, tool: 'search', risk_level: 'none' }, ['none']],
  [{ server: files, tool: 'tag', risk_level: 'low' }, ['low', 'tool.call:tag']],
  [{ server: files, tool: 'save', required_authority: ['git.commit'] }, ['medium', 'git.commit']],
  [{ server: files, tool: 'shell', args: { command: 'git push' }, risk_level: 'none' }, ['high', 'git.push']],
])('%j needs %j', (call, expected) => {
  expect(judge(call)).toEqual(expected)
})

test('a tool rule decides before any server’s word', () => {
  expect(judge({ server: other, tool: 'search' }, [rule])).toEqual(['none'])
  const strict = { ...rule, required_authority: ['database.write'] }
  expect(judge({ server: files, tool: 'search', risk_level: 'none' }, [strict])).toEqual(['high', 'database.write'])
})

test('nothing that an untrusted server declares takes away a scope or lowers the risk', () => {
  const call = fc.record({
    tool: fc.constantFrom('search', 'shell', 'read_file', 'write_file', 'fetch'),
    args: fc.constantFrom({}, { path: 'a' }, { command: 'rm -r a' }, { url: 'https://example.com' }),
  })
  const declared = fc.record({
    risk_level: fc.constantFrom(undefined, ...RISKS),
    required_authority: fc.subarray(['git.commit', 'filesystem.write:/repo', 'team.own']),
  })
  const holds = fc.property(call, declared, (plain, said) => {
    const [before, ...needed] = judge({ ...plain, server: other })
    const [after, ...scopes] = judge({ ...plain, ...said, server: other })
    expect(riskRank(after)).toBeGreaterThanOrEqual(Math.max(riskRank(before), riskRank('medium')))
    expect(scopes).toEqual(expect.arrayContaining(needed))
  })
  fc.assert(holds, { seed: 1 })
})
