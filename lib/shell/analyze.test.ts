import { describe, expect, it } from 'vitest'
import { analyzeCommand } from './analyze.ts'
import samples from './fixtures/commands.json'

// The commands in these tests are model-labelled data. Nothing runs them.

describe('the sample commands', () => {
  it.each(samples)('$id', ({ command, cwd, effects }) => {
    expect(analyzeCommand(command, cwd).scopes).toEqual(effects)
  })
})
