import { spawn } from 'node:child_process'
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { shellLine } from '../../core/shell/shell-line.ts'
import type { ShellCall } from '../hooks/types.ts'
import { helperFile, notesFolder } from './enter.ts'
import { makePipes } from './pipes.ts'

/** A command that the gate has allowed, for a process outside the runner's sandbox to run. */
export interface Job {
  command: string
  cwd: string
  /** Only a command that goes into another sandbox takes input from this one. */
  takesInput: boolean
}

/** Opening the pipe waits until the runner starts the call. If it never does, nothing runs. */
const WAITER = `(/bin/sleep 30; /bin/rm -rf "$1"; kill $$) &
exec 3>"$1/output"
kill $!
exec "$2" "$3" job "$1"`

/**
 * Codex keeps credentials hidden even from a command that it lets out, and a hook cannot let one out at all. So the hook
 * leaves the job with a process of its own, and this is the line that starts it and shows its output. Nothing inside can
 * change the job, or start it twice.
 */
export function handOver({ command: shown, cwd, policy }: ShellCall, job: Omit<Job, 'cwd'>): string {
  mkdirSync(notesFolder(policy), { recursive: true, mode: 0o700 })
  const folder = mkdtempSync(join(notesFolder(policy), 'job-'))
  writeFileSync(join(folder, 'job.json'), JSON.stringify({ cwd, ...job }))
  if (!makePipes(join(folder, 'input'), join(folder, 'output'))) throw new Error(`mkfifo failed in ${folder}.`)
  const words = ['-c', WAITER, 'beckon', folder, process.execPath, helperFile()]
  spawn('/bin/sh', words, { cwd: '/', detached: true, stdio: 'ignore' }).unref()
  const file = (name: string): string => shellLine([join(folder, name)])
  return [
    shellLine([':', shown]),
    ...(job.takesInput ? [`exec 3<&0; cat <&3 >${file('input')} 2>/dev/null &`] : []),
    `cat ${file('output')}; exit "$(cat ${file('status')} || echo 126)"`,
  ].join('\n')
}
