import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs'
import { constants } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { attempt } from '../facts/real-path.ts'
import type { Job } from './hand-over.ts'
import { hasReader, reading } from './pipes.ts'

/** The pipe to the call, which was opened before this program began. */
const OUTPUT = 3
/** A program that the command leaves behind may keep its output open. */
const DRAIN_MS = 200
const WATCH_MS = 500
/** For the call to read the status, which it does after the output has ended. */
const LINGER_MS = 5000

/** `left` settles once nothing that the command started holds its output. */
async function run(folder: string): Promise<{ status: number; left: Promise<unknown> }> {
  const { command, cwd, takesInput }: Job = JSON.parse(readFileSync(join(folder, 'job.json'), 'utf8'))
  const child = spawn('bash', ['-c', command], { cwd, detached: true })
  const show = (chunk: Buffer): unknown => attempt(() => writeSync(OUTPUT, chunk))
  for (const stream of [child.stdout, child.stderr]) stream.on('data', show)
  child.stdin.on('error', () => {})
  if (takesInput) reading(join(folder, 'input')).pipe(child.stdin)
  else child.stdin.end()
  // When the runner ends the call, nobody reads any more.
  const signals = ['SIGTERM']
  const watch = setInterval(() => {
    if (!hasReader(join(folder, 'output'))) attempt(() => process.kill(-Number(child.pid), signals.pop() ?? 'SIGKILL'))
  }, WATCH_MS)
  const closed = new Promise((resolve) => child.on('close', resolve))
  const [code, signal] = await once(child, 'exit').catch(({ message }: Error) => {
    show(Buffer.from(`Beckon could not run this in ${cwd}: ${message}\n`))
    return [126]
  })
  await Promise.race([closed, sleep(DRAIN_MS)])
  clearInterval(watch)
  // A server that it left would die of a closed pipe at its next line of output.
  for (const stream of [child.stdout, child.stderr]) stream.off('data', show).resume()
  return { status: code ?? 128 + constants.signals[signal as NodeJS.Signals], left: closed }
}

/** Runs the job that `handOver` left in `folder`. */
export async function runJob(folder: string): Promise<void> {
  let left: Promise<unknown>
  try {
    const ran = await run(folder)
    left = ran.left
    writeFileSync(join(folder, 'status'), String(ran.status))
    closeSync(OUTPUT)
    await sleep(LINGER_MS)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
  await left
}
