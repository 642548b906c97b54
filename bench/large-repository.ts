import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const FILES = 10_000
const FILES_IN_FOLDER = 10

/** Commits 10,000 files, and waits until git and the snapshots trust their times. */
export async function fillRepository(root: string, env: NodeJS.ProcessEnv): Promise<void> {
  for (let at = 0; at < FILES; at++) {
    const folder = join(root, `package-${at % 40}/part-${at % (FILES / FILES_IN_FOLDER)}`)
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, `file-${at}.ts`), `export const value = ${at}\n`.repeat(40))
  }
  const commit = '-c user.name=A -c user.email=a@example.com -c gc.auto=0 commit -qm Start'
  for (const line of ['init -q', 'add -A', commit]) execFileSync('git', line.split(' '), { cwd: root, env })
  await sleep(2500)
}
