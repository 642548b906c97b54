import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import type { JsonObject } from '../../contract/common.ts'
import { classify } from '../../core/classify/classify.ts'
import type { Runner } from '../hooks/types.ts'
import { claudeCode } from './claude-code/hook.ts'
import { codex } from './codex/hook.ts'
import { patchInShell } from './codex/patch.ts'
import { escalates, outcomeOf } from './codex/transcript.ts'
import { cursor } from './cursor/hook.ts'
import { gemini } from './gemini/hook.ts'
import { fromDiff, toDiff } from './text-diff.ts'

const map = (runner: Runner, name: string, input: JsonObject) =>
  runner.map({ session: 's', cwd: '/repo', id: 'c', name, input })
const patch = (...lines: string[]) => ({ command: ['*** Begin Patch', ...lines, '*** End Patch\n'].join('\n') })

const CALLS: [Runner, string, JsonObject, string[]][] = [
  [claudeCode, 'ExitWorktree', { action: 'remove', discard_changes: true }, ['git.destructive']],
  [claudeCode, 'SendMessage', { to: 'bridge:a', message: 'b' }, ['agent.remote']],
  [claudeCode, 'Bash', { command: 'ls', dangerouslyDisableSandbox: true }, ['sandbox.leave:ls']],
  [claudeCode, 'PowerShell', { command: 'git push' }, ['git.push']],
  [claudeCode, 'PowerShell', { command: 'ri a' }, ['shell.exec:ri', 'shell.opaque']],
  [claudeCode, 'Monitor', { command: 'git push' }, ['git.push']],
  [claudeCode, 'Write', { file_path: '/a', content: '' }, ['filesystem.write:/a']],
  [claudeCode, 'MultiEdit', { file_path: '/a', edits: [{ old_string: 'a', new_string: '' }] }, ['filesystem.write:/a']],
  [claudeCode, 'NotebookEdit', { notebook_path: '/a', new_source: '', cell_id: '1' }, ['filesystem.write:/a']],
  [claudeCode, 'Grep', { pattern: 'a', path: 'src' }, []],
  [claudeCode, 'WebFetch', { url: 'https://example.com', prompt: 'a' }, ['network.external:example.com']],
  [claudeCode, 'mcp__db__query', { sql: 'a' }, ['tool.call:mcp__db__query']],
  [claudeCode, 'read_file', { path: 'a' }, ['tool.call:runner.read_file']],
  [
    codex,
    'apply_patch',
    patch('*** Add File: a', '+a', ' *** Delete File: b'),
    ['filesystem.delete:/repo/b', 'filesystem.write:/repo/a', 'filesystem.write:/repo/b'],
  ],
  [
    codex,
    'apply_patch',
    patch('*** Update File: a', '*** Move to: /b'),
    ['filesystem.delete:/repo/a', 'filesystem.write:/b', 'filesystem.write:/repo/a'],
  ],
  [
    codex,
    'Bash',
    { command: `apply_patch <<'EOF'\n${patch('*** Delete File: a').command}EOF` },
    ['filesystem.delete:/repo/a', 'shell.exec:apply_patch'],
  ],
  [
    gemini,
    'web_fetch',
    { prompt: 'See https://example.com/a, (http://example.org).' },
    ['network.external:example.com', 'network.external:example.org'],
  ],
  [cursor, 'Delete', { path: 'a' }, ['filesystem.delete:/repo/a']],
]

test.each(CALLS.map((call) => [call[0].name, call[1], call] as const))('%s %s', (_runner, _name, call) => {
  const [runner, name, input, expected] = call
  const { tool, args, scopes, restore } = map(runner, name, input)
  const context = { root: '/repo', rules: [], protectedPaths: [] }
  const { needs } = classify({ tool, args, cwd: '/repo', required_authority: scopes }, context)
  expect(needs.map(({ scope }) => scope)).toEqual(expected)
  expect(restore(args)).toEqual(input)
})

test('both texts can be read back from a diff', () => {
  const text = fc.array(fc.constantFrom('a', 'b', '-', '+', ' ', '\n', '\r\n')).map((parts) => parts.join(''))
  fc.assert(
    fc.property(text, text, (before, after) => {
      expect(fromDiff(toDiff(before, after))).toEqual({ before, after })
    }),
    { seed: 1 },
  )
  expect(toDiff('a\nb\nc', 'a\nB\nc')).toBe(' a\n-b\n+B\n c')
})

test('an edit that would run as something else than was approved is not restored', () => {
  const edit = map(claudeCode, 'Edit', { file_path: '/a', old_string: 'a', new_string: 'b' })
  const change = { path: '/a', diff: '-a\n+b' }
  expect(edit.restore({ changes: [{ ...change, diff: 'b' }] })).toBeNull()
  expect(edit.restore({ changes: [change, change] })).toBeNull()
  expect(edit.restore({ changes: [change], replace_all: true })).toBeNull()
  const added = map(codex, 'apply_patch', patch('*** Add File: a', '+a'))
  expect(added.restore({ changes: [{ path: 'a', diff: '*** Add File: /b\n+a' }] })).toBeNull()
})

test('Gemini, which merges an edit over the arguments, is not handed one that removes an argument', () => {
  const { restore } = map(gemini, 'mcp_db_drop', { table: 'a', cascade: true })
  expect(restore({ table: 'a' })).toBeNull()
  expect(restore({ table: 'b', cascade: false })).toEqual({ table: 'b', cascade: false })
})

test("a Codex command's exit code comes from the transcript", () => {
  const folder = mkdtempSync(join(tmpdir(), 'beckon-codex-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const transcript_path = join(folder, 'rollout.jsonl')
  const record = (id: string, exit_code: number) => ({ payload: { item: { type: 'CommandExecution', id, exit_code } } })
  writeFileSync(
    transcript_path,
    [record('red', 1), record('green', 0)].map((each) => `${JSON.stringify(each)}\n`).join(''),
  )
  const outcome = (tool_use_id: string) =>
    outcomeOf({ tool_name: 'Bash', tool_response: 'out', tool_use_id, transcript_path })
  expect(['red', 'green', 'unknown'].map(outcome)).toEqual([{ ok: false, error: 'out' }, { ok: true }, null])
})

test('a Codex escalation that gives no reason is found in the transcript', () => {
  const folder = mkdtempSync(join(tmpdir(), 'beckon-codex-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const transcript_path = join(folder, 'rollout.jsonl')
  const record = (call: object) =>
    JSON.stringify({ payload: { type: 'function_call', arguments: JSON.stringify(call) } })
  writeFileSync(
    transcript_path,
    [{ cmd: 'a', sandbox_permissions: 'require_escalated' }, { cmd: 'b' }].map((call) => `${record(call)}\n`).join(''),
  )
  const asks = (command: string) => escalates({ name: 'Bash', input: { command }, transcript: transcript_path })
  expect(['a', 'b'].map(asks)).toEqual([true, false])
})

test('a command counts as a patch only if a shell would do no more with it', () => {
  const line = fc.constantFrom('*** Add File: a', '+a', '+$(id)', '+`id`', 'EOF', 'rm a', '')
  const head = fc.constantFrom('', 'cd sub && ', 'cd "a b" && ', 'cd "$d" && ', 'cd - && ', 'cd ~ && ', 'id; ')
  fc.assert(
    fc.property(
      head,
      fc.constantFrom('EOF', "'EOF'"),
      fc.array(line, { minLength: 1, maxLength: 4 }),
      (start, mark, lines) => {
        const expands = mark === 'EOF' && lines.some((each) => each.includes('id'))
        const isPlain = /^$|sub|a b/.test(start) && !expands && !lines.includes('EOF')
        const found = patchInShell(`${start}apply_patch <<${mark}\n${lines.join('\n')}\nEOF`)
        expect(found?.patch).toBe(isPlain ? lines.join('\n') : undefined)
      },
    ),
    { seed: 1 },
  )
})

test('a patch in a shell command is edited in place, and after other commands its relative paths are unknown', () => {
  const inShell = (start: string, line: string) => ({
    command: `${start} apply_patch <<'EOF'\n${patch('*** Add File: a', line).command}EOF`,
  })
  const { restore } = map(codex, 'apply_patch', inShell('cd sub &&', '+a'))
  expect(restore({ changes: [{ path: 'a', diff: '*** Add File: a\n+b' }] })).toEqual(inShell('cd sub &&', '+b'))
  expect(restore({ changes: [{ path: 'a', diff: '*** Add File: a\nEOF\nrm a' }] })).toBeNull()
  expect(map(codex, 'Bash', inShell('ls; cd sub;', '+a')).scopes).toEqual(['shell.opaque'])
})
