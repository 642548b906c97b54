import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import type { RunnerName } from '../agents/names.ts'
import { hooksTurnedOff } from './off-switch.ts'

function problemWith(runner: RunnerName, files: Record<string, string>) {
  const home = mkdtempSync(join(tmpdir(), 'beckon-settings-'))
  onTestFinished(() => {
    vi.unstubAllEnvs()
    rmSync(home, { recursive: true })
  })
  vi.stubEnv('HOME', home).stubEnv('CLAUDE_CONFIG_DIR', '').stubEnv('CODEX_HOME', '')
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true })
    writeFileSync(join(home, name), text)
  }
  return hooksTurnedOff(runner, join(home, 'repo'))
}

test.each([
  ['claude-code', 'repo/.claude/settings.local.json', '{"disableAllHooks": true}'],
  ['claude-code', 'repo/.claude/settings.json', '\uFEFF{\r\n"disableAllHooks": true\r\n}'],
  ['claude-code', '.claude/settings.json', '{"disableAllHooks": true}'],
  ['codex', 'repo/.codex/config.toml', '[features]\r\nhooks = false\r\n'],
  ['codex', '.codex/config.toml', 'features.codex_hooks = false'],
  ['gemini', '.gemini/settings.json', '// For now\n{"hooksConfig": {"enabled": false}}'],
] as const)('hooks that are turned off for %s in %s are found', (runner, file, text) => {
  expect(problemWith(runner, { [file]: text })).toContain(`${file} turns every hook off`)
})

test("the project's setting holds over the user's", () => {
  const files = { '.codex/config.toml': 'features.hooks = false', 'repo/.codex/config.toml': 'features.hooks = true' }
  expect(problemWith('codex', files)).toBeNull()
})
