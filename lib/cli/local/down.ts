import { setTimeout as sleep } from 'node:timers/promises'
import { readSaved, savedFile } from '../../runner/local/saved.ts'
import { readLinks } from '../../runner/projects.ts'
import { savePrivate } from '../../runner/replace-file.ts'
import { CliError } from '../../server/host/cli-error.ts'
import { askBackground, isBackgroundAlive } from './lock.ts'

const STOP_MS = 15_000

/** Whether there was one to stop. */
export async function stopBackground(): Promise<boolean> {
  const running = await askBackground()
  if (!running) return false
  process.kill(running.pid, 'SIGTERM')
  for (const end = Date.now() + STOP_MS; await isBackgroundAlive(); await sleep(50))
    if (Date.now() > end) throw new CliError(`Beckon, process ${running.pid}, does not stop.`)
  return true
}

export async function down(): Promise<void> {
  const saved = readSaved()
  // First, or the hook of a call that is waiting would start it again.
  if (saved) savePrivate(savedFile(), { ...saved, stopped: true })
  const wasRunning = await stopBackground()
  if (!saved && !wasRunning) return console.log('Nothing was started with "beckon up", so nothing was stopped.')
  console.log(wasRunning ? 'Beckon is stopped.' : 'Beckon was not running, and now stays stopped.')
  if (readLinks().length > 0)
    console.log('Connected agents are denied every call until "beckon up". "beckon connect --remove --all" frees them.')
}
