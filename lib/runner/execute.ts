import { spawn } from 'node:child_process'
import { isatty } from 'node:tty'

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

/** Runs an allowed command on this process's terminal, and passes signals on to it. */
export function execute([program = '', ...args]: string[]): Promise<Exit> {
  return new Promise((resolve) => {
    let interrupted = false
    const passOn = (signal: NodeJS.Signals): void => {
      interrupted ||= signal !== 'SIGUSR2'
      // A terminal has sent these to the command already, and many programs take a second one as "stop by force".
      const isFromKeys = (signal === 'SIGINT' || signal === 'SIGQUIT') && [0, 1, 2].some((fd) => isatty(fd))
      if (!isFromKeys) child.kill(signal)
    }
    for (const signal of PASSED_ON) process.on(signal, passOn)
    const child = spawn(program, args, { stdio: 'inherit' })
    child.on('error', ({ code }: NodeJS.ErrnoException) => {
      const missing = code === 'ENOENT'
      const error = missing ? `There is no program "${program}".` : `"${program}" cannot be run (${code}).`
      resolve({ code: missing ? 'missing' : 'unrunnable', error })
    })
    child.on('exit', (code, signal) => resolve({ ...exitOf(code, signal), interrupted }))
  })
}
