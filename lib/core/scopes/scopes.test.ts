import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { describeScope, widerScopes } from '../wording/scope-words.ts'
import { findSensitivePath, normalizePath, sessionRoot } from './paths.ts'
import {
  authorityCovers,
  covers,
  grantCovers,
  normalizeScope,
  parseScope,
  ScopeIndex,
  scopeProblem,
  scopeRisk,
  scopesOverlap,
} from './scopes.ts'

describe('scopes', () => {
  it.each([
    ['filesystem.write:/repo', 'filesystem.write:/repo//a', true],
    ['filesystem.write:/repo', 'filesystem.write:/repo-docs', false],
    ['filesystem.write:/repo', 'filesystem.write:/repo/../etc', false],
    ['filesystem.write:/repo', 'filesystem.write', false],
    ['filesystem.write:.', 'filesystem.write:/etc', false],
    ['filesystem.write:..', 'filesystem.write:../../a', false],
    ['filesystem.*:c:\\repo', 'filesystem.delete:C:/Repo/a', true],
    ['network.external:*.Example.com', 'network.external:api.example.COM.', true],
    ['network.external:*.example.com', 'network.external:badexample.com', false],
    ['tool.call:mcp_*', 'tool.call:mcp_a', true],
    ['git.*', 'github.push', false],
    ['git.*', '*', false],
  ])('%s covers %s: %s', (held, scope, expected) => {
    expect(authorityCovers([held], scope)).toBe(expected)
  })

  it('makes a grant name a high-risk scope', () => {
    expect(grantCovers(['*'], 'git.commit', 'medium')).toBe(true)
    expect(grantCovers(['*'], 'git.commit', 'high')).toBe(false)
    expect(grantCovers(['*', 'git.*'], 'git.push', 'low')).toBe(false)
    expect(grantCovers(['git.push'], 'git.push', 'high')).toBe(true)
    expect(grantCovers(['shell.opaque'], 'shell.opaque', 'high')).toBe(false)
  })

  it('rates scopes and patterns', () => {
    const scopes = ['filesystem.write:/repo/a', 'filesystem.write:/a', 'crm.edit', 'git.*', 'Git.Push']
    expect(scopes.map((scope) => scopeRisk(scope, '/repo'))).toEqual(['low', 'medium', 'medium', 'high', 'high'])
  })

  it.each(['', 'git push', 'git..push', 'g*', 'git.push:', 'network.external:https://a.com', 'filesystem.write:/a/**'])(
    'refuses "%s"',
    (text) => expect(scopeProblem(text)).toEqual(expect.any(String)),
  )

  it('words a scope and offers wider ones', () => {
    expect(describeScope('filesystem.delete:/repo/a')).toBe('Delete /repo/a')
    expect(widerScopes('filesystem.write:/repo/a/b', '/repo')).toEqual([
      'filesystem.write:/repo/a',
      'filesystem.write:/repo',
    ])
    expect(widerScopes('filesystem.write:/home/agent/.bashrc', '/repo')).toEqual([])
  })
})

describe('scope properties', () => {
  const settings = { seed: 1, numRuns: 3000 }
  const path = fc
    .array(fc.constantFrom('a', 'ab', 'b', '..', '.', ''), { maxLength: 5 })
    .map((each) => `/${each.join('/')}`)
  const name = fc.constantFrom(
    '*',
    'filesystem.*',
    'filesystem.write',
    'network.external',
    'shell.exec',
    'git.*',
    'git.push',
  )
  const resource = fc.oneof(
    path,
    fc.constantFrom('*', 'a*', 'a**', 'ab', '*.a.com', 'b.a.com', '~', '~/..', './~', '..', 'c:'),
  )
  const scope = fc.oneof(
    name,
    fc.tuple(name, resource).map((parts) => parts.join(':')),
  )

  it('covers a path exactly when it resolves into the folder', () => {
    const segments = (text) => new URL(`file://${text.replace(/\/+/g, '/')}`).pathname.split('/').filter(Boolean)
    fc.assert(
      fc.property(path, path, (folder, file) => {
        const inside = segments(folder).every((segment, at) => segments(file)[at] === segment)
        expect(grantCovers([`filesystem.write:${folder}`], `filesystem.write:${file}`, 'medium')).toBe(inside)
      }),
      settings,
    )
  })

  it('never lets a grant cover more than the authority that allowed it', () => {
    fc.assert(
      fc.property(scope, fc.array(scope, { minLength: 20, maxLength: 20, size: 'max' }), (held, others) => {
        for (const granted of others.filter((each) => authorityCovers([held], each))) {
          expect(scopesOverlap(granted, held)).toBe(true)
          for (const needed of others.filter((each) => grantCovers([granted], each, 'medium'))) {
            expect(authorityCovers([held], needed), `${held} > ${granted} > ${needed}`).toBe(true)
          }
        }
      }),
      { ...settings, numRuns: 500 },
    )
  })

  it('finds in a long list what each of its scopes covers alone', () => {
    fc.assert(
      fc.property(fc.array(scope, { minLength: 30, maxLength: 30, size: 'max' }), scope, (held, needed) => {
        const alone = [...new Set(held)].filter((each) => covers(parseScope(each), parseScope(needed)))
        expect(
          new ScopeIndex(held)
            .covering(needed)
            .map(({ text }) => text)
            .sort(),
        ).toEqual(alone.sort())
      }),
      settings,
    )
  })

  it('normalises once and for all', () => {
    fc.assert(
      fc.property(scope, (text) => normalizeScope(normalizeScope(text)) === normalizeScope(text)),
      settings,
    )
  })
})

describe('paths', () => {
  it('normalises', () => expect(normalizePath('..\\b//c/', 'c:\\repo\\a')).toBe('C:/repo/b/c'))

  it.each([
    ['NFC', 'NFD'],
    ['NFD', 'NFC'],
  ])('takes a name in %s and in %s for the same', (one, other) => {
    const [folder, file] = ['/repo/비밀/é'.normalize(one), '/repo/비밀/é/a'.normalize(other)]
    expect(findSensitivePath([file], [folder], '/repo')).toBe(file)
    expect(grantCovers([`filesystem.write:${folder}`], `filesystem.write:${file}`, 'medium')).toBe(true)
    expect(scopesOverlap(`filesystem.delete:${folder}`, `filesystem.delete:${file}`)).toBe(true)
    expect(scopeRisk(`filesystem.write:${file}`, folder)).toBe('low')
  })

  it.each(['/', '/root', '/home/agent/', '/Users/agent', 'C:\\Users\\agent', 'C:\\', '~', 'repo'])(
    '%s is no root',
    (cwd) => expect(sessionRoot(cwd)).toBeNull(),
  )

  it.each([
    ['/repo/prod/a', 'prod', true],
    ['/repo/src/prod', 'prod', false],
    ['/production', '/prod', false],
    ['/pro*/a', '/prod', true],
    ['/repo/*', 'prod', false],
    ['/repo/a/b.pem', '**/*.{pem,key}', true],
    ['/home/agent/.ssh/id', '~/.ssh', true],
    [`/repo/${'a'.repeat(200)}`, `${'*a'.repeat(50)}b`, false],
  ])('%s under %s: %s', (path, pattern, expected) => {
    expect(findSensitivePath([path], [pattern], '/repo')).toBe(expected ? path : null)
  })
})
