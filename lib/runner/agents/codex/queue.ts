import { basename } from 'node:path'
import type { Runner } from '../../hooks/types.ts'

const QUEUE_MS = 30_000

/** `codex queue` starts a turn in an idle session, whether its terminal or a daemon runs it. */
export const queueOf: NonNullable<Runner['queueOf']> = ({ program }) => {
  if (basename(program) !== 'codex') return undefined
  return (session, text) => {
    const { spawnSync } = process.getBuiltinModule('node:child_process')
    const args = ['queue', `--thread=${session}`, `--message=${text}`]
    return spawnSync(program, args, { stdio: 'ignore', timeout: QUEUE_MS }).status === 0
  }
}
