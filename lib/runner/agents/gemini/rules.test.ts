import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { hasRuleOn } from './rules.ts'

const own = mkdtempSync(join(tmpdir(), 'beckon-gemini-'))
afterAll(() => rmSync(own, { recursive: true }))

test('a command that the person has a rule on is told from the others', () => {
  mkdirSync(join(own, 'policies'))
  const rules = [
    'commandPrefix = ["rm -rf", \'make clean\']\ndecision = "deny"',
    'commandRegex = "git (commit|push)\\\\b"\r\ndecision = "ask_user"',
    `argsPattern = '\\x00"command":"docker'\ndecision = "deny"`,
    'commandPrefix = "npm"\n# decision = "deny"\ndecision = "allow"',
  ]
  writeFileSync(join(own, 'policies/mine.toml'), rules.map((rule) => `[[rule]]\n${rule}\n`).join(''))
  const tools = { exclude: ['run_shell_command(curl)'], allowed: ['run_shell_command(ls)'] }
  writeFileSync(join(own, 'settings.json'), JSON.stringify({ tools }))
  const ruled = ['rm -rf a', 'make clean', 'npm test && git commit -m x', 'ls; docker ps', 'curl x']
  const free = ['rm a', 'npm test', 'git status', 'ls']
  expect([...ruled, ...free].filter((command) => hasRuleOn(command, own, own))).toEqual(ruled)
})
