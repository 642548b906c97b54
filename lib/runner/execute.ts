import { spawn } from 'node:child_process'
import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { delimiter, resolve } from 'node:path'
import { isatty } from 'node:tty'
import { attempt } from './facts/real-path.ts'

export interface Exit {
  /** The command's own, or why it did not start. */
  code: number | 'missing' | 'unrunnable'
  signal?: NodeJS.Signals | null
  error?: string
  interrupted?: boolean
}

export const PASSED_ON = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR2'] as const

export function exitOf(code: number | null, signal: NodeJS.Signals | null): Exit {
  const error = signal ? `Ended by ${signal}.` : code === 0 ? undefined : `Exit code ${code}.`
  return { code: code ?? 1, signal, error }
}

const notStarted = (program: string, code: string | undefined): Exit =>
  code === 'ENOENT'
    ? { code: 'missing', error: `There is no program "${program}".` }
    : { code: 'unrunnable', error: `"${program}" cannot be run (${code}).` }

/** For a program that a sandbox will start, whose own failure to do so would look like the program's. */
export function whyUnstartable(program: string): Exit | null {
  const folders = program.includes('/') ? ['.'] : (process.env.PATH ?? '/usr/bin:/bin').split(delimiter)
  const files = folders.map((folder) => resolve(folder, program)).filter((file) => existsSync(file))
  const runs = (file: string): boolean =>
    statSync(file).isFile() && attempt(() => accessSync(file, constants.X_OK)) !== null
  return files.some(runs) ? null : notStarted(program, files.length === 0 ? 'ENOENT' : 'EACCES')
}

/** Runs an allowed command on this process's terminal, and passes signals on to it. */
export function execute([program = '', ...args]: string[]): Promise<Exit> {
  return new Promise((done) => {
    let interrupted = false
    const passOn = (signal: NodeJS.Signals): void => {
      interrupted ||= signal !== 'SIGUSR2'
      // A terminal has sent these to the command already, and many programs take a second one as "stop by force".
      const isFromKeys = (signal === 'SIGINT' || signal === 'SIGQUIT') && [0, 1, 2].some((fd) => isatty(fd))
      if (!isFromKeys) child.kill(signal)
    }
    for (const signal of PASSED_ON) process.on(signal, passOn)
    const child = spawn(program, args, { stdio: 'inherit' })
    child.on('error', ({ code }: NodeJS.ErrnoException) => done(notStarted(program, code)))
    child.on('exit', (code, signal) => done({ ...exitOf(code, signal), interrupted }))
  })
}
