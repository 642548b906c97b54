import { readFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { runCli } from './fixtures/cli.ts'

const commandsIn = (help: string): string[] =>
  [...(help.split('\nCommands:\n')[1]?.split('\n\n')[0] ?? '').matchAll(/^ {2}(?!help )([a-z-]+)/gm)].map(
    ([, name = '']) => name,
  )

async function helpOf(words: string[]): Promise<string> {
  const { code, stdout } = await runCli([...words, '--help'])
  expect({ words, code, stdout }).toEqual({
    words,
    code: 0,
    stdout: expect.stringContaining(['beckon', ...words].join(' ')),
  })
  return stdout
}

test('every command has --help and is in the reference, which names no other', async () => {
  const names = commandsIn(await helpOf([]))
  const [table = ''] = readFileSync(new URL('../docs/cli.md', import.meta.url), 'utf8').split('\n## ')
  const documented = [...table.matchAll(/`beckon ([a-z-]+)`/g)].map(([, name]) => name)
  expect(documented.sort()).toEqual([...names].sort())
  for (const name of names) for (const inner of commandsIn(await helpOf([name]))) await helpOf([name, inner])
})
