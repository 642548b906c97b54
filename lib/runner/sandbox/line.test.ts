import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { takePass, wrappedLine } from './line.ts'

const home = mkdtempSync(join(tmpdir(), "beckon's home-"))
afterAll(() => rmSync(home, { recursive: true }))

test('a line’s pass serves its own command, once', () => {
  const commands = fc.string({ unit: fc.constantFrom(...`'\\" \n$a;é`) })
  fc.assert(
    fc.property(commands, (command) => {
      const [line, other] = [wrappedLine({ command }, home), wrappedLine({ command }, home)]
      const passIn = (text: string): string => / ([\da-f-]{36}) /.exec(text)?.[1] ?? ''
      expect(takePass(passIn(other), `${command};`, home)).toBeNull()
      expect([0, 1].map(() => takePass(passIn(line), command, home))).toEqual([{ command }, null])
    }),
    { seed: 1 },
  )
})
