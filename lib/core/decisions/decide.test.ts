import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DEFAULT_POLICY } from '../../contract/agents.ts'
import { LEVELS, maxRisk } from '../../contract/common.ts'
import { classify } from '../classify/classify.ts'
import { decide } from './decide.ts'

const NEEDS = [
  { scope: 'filesystem.write:/repo/a', risk: 'low', coveredBy: ['*', 'filesystem.write:/repo'] },
  { scope: 'git.commit', risk: 'medium', coveredBy: ['*', 'git.*', 'git.commit'] },
  { scope: 'git.push', risk: 'high', coveredBy: ['git.push'] },
  { scope: 'filesystem.delete:/repo-docs/a', risk: 'high', coveredBy: ['filesystem.delete'] },
]
const SCOPES = [...new Set(NEEDS.flatMap(({ coveredBy }) => coveredBy)), 'filesystem.delete:/repo']
const seldom = fc.nat(7).map((n) => n === 7)

const grant = fc.record({
  id: fc.uuid(),
  scopes: fc.subarray(SCOPES),
  lasts: fc.constantFrom('once', 'session', 'standing'),
  maxUses: fc.constantFrom(null, 1),
  actionDigest: fc.constantFrom(null, 'this', 'other'),
  actionAdmitted: fc.boolean(),
  signatures: fc.constantFrom(0, 1, 1, 2),
})
const situation = fc.record({
  call: fc.tuple(fc.subarray(NEEDS), seldom).map(([needs, onceOnly]) => ({
    needs,
    risk: maxRisk(...needs.map(({ risk }) => risk)),
    onceOnly: onceOnly ? 'It changes hooks.' : null,
    forbiddenBy: null,
  })),
  digest: fc.constant('this'),
  confidence: fc.constantFrom(undefined, undefined, 0.9, 0.6, 0.4),
  sensitivePath: seldom.map((yes) => (yes ? '/prod' : null)),
  twoPerson: seldom,
  paused: seldom,
  level: fc.constantFrom(...LEVELS),
  policy: fc.constant(DEFAULT_POLICY),
  ownerAuthority: fc.constantFrom([], ['*']),
  grants: fc.uniqueArray(grant, { selector: ({ id }) => id, maxLength: 4 }),
  unreviewedSteps: fc.constantFrom(0, 0, 3, 25),
})

test('every allow rests on the level or on the very grants that it consumes', () => {
  const rules = new Set()
  fc.assert(
    fc.property(situation, (given) => {
      const { decision, grantIds, rule } = decide(given)
      if (decision !== 'allow') return void expect(grantIds).toEqual([])
      rules.add(rule)
      const { call, level, confidence } = given
      const used = given.grants.filter(({ id }) => grantIds.includes(id))
      const approved = used.some((each) => each.actionDigest === 'this' && !each.actionAdmitted && each.signatures > 0)
      expect([given.paused, confidence === 0.4]).toEqual([false, false])
      if (call.onceOnly || given.sensitivePath || (confidence === 0.6 && call.needs.length > 0))
        expect(approved).toBe(true)
      if (given.twoPerson) expect(new Set(used.map(({ signatures }) => signatures))).toEqual(new Set([2]))
      if (level === 'manual' && !approved) expect(new Set(used.map(({ lasts }) => lasts))).toEqual(new Set(['once']))
      for (const each of used) expect(each.lasts === 'once' && each.actionDigest === 'other').toBe(false)
      for (const { risk, coveredBy } of call.needs) {
        const trusted = (level === 'summary' || level === 'auto') && given.ownerAuthority.length > 0
        const byLevel = (risk === 'low' && level !== 'manual') || (risk === 'medium' && trusted)
        expect(byLevel || used.some(({ scopes }) => scopes.some((scope) => coveredBy.includes(scope)))).toBe(true)
      }
    }),
    { seed: 11, numRuns: 5000 },
  )
  expect([...rules].sort()).toEqual(['approval', 'grant', 'level', 'read', 'timeout'])
})

test('a grant for a folder in the home covers it however it is spelt, and no other home', () => {
  const [sample] = fc.sample(situation, { seed: 1, numRuns: 1 })
  const calm = { confidence: undefined, sensitivePath: null, twoPerson: false, paused: false, level: 'semi_auto' }
  const decisions = (folder) =>
    [
      ['shell', { command: 'echo a > ~/notes/a.md' }],
      ['write_file', { path: '/home/me/notes/b.md', content: '' }],
      ['write_file', { path: '/home/you/notes/b.md', content: '' }],
      ['shell', { command: 'echo a > ~/notes/../b.md' }],
    ].map(([tool, args]) => {
      const call = classify(
        { tool, args, cwd: '/repo', facts: { home: '/home/me' } },
        { root: '/repo', rules: [], protectedPaths: [] },
      )
      const grants = [{ id: 'g', scopes: [`filesystem.write:${folder}`], lasts: 'session', signatures: 1 }]
      return decide({ ...sample, ...calm, call, grants }).decision
    })
  for (const folder of ['~/notes', '/home/me/notes'])
    expect(decisions(folder)).toEqual(['allow', 'allow', 'ask', 'ask'])
})
