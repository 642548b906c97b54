import { readFileSync, readlinkSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { attempt } from '../facts/real-path.ts'

/** The coding agent that started this hook. */
export interface RunnerProcess {
  pid: number
  program: string
  /** The terminal at which a person can type to it, if there is one. */
  terminal?: string | undefined
}

type Described = RunnerProcess & { parent: number; words: string[] }

const SHELL = /^-?(?:(?:ba|da|z|k|fi)?sh|busybox)$/
/** With these, a runner in a terminal takes one prompt and exits. */
const ONE_PROMPT = /^(?:-p|--print|--prompt(?:=.*)?)$/s
/** Linux notes a terminal's last read only once in this long, so a key that follows another so soon leaves no trace. */
const GRAIN_MS = 8000

function inProc(pid: number): Described {
  const [input, output] = [0, 1].map((fd) => attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? '')
  return {
    pid,
    parent: Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]),
    program: readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, ''),
    words: readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0'),
    terminal: input === output && /^\/dev\/(?:pts|tty)/.test(input ?? '') ? input : undefined,
  }
}

function byPs(pid: number): Described {
  const { execFileSync } = process.getBuiltinModule('node:child_process')
  const ps = (field: string): string =>
    execFileSync('/bin/ps', ['-o', `${field}=`, '-p', `${pid}`])
      .toString()
      .trim()
  const tty = ps('tty')
  const terminal = tty.startsWith('?') ? undefined : `/dev/${tty}`
  return { pid, parent: Number(ps('ppid')), program: ps('comm'), words: ps('args').split(' '), terminal }
}

/** The nearest process above this one that is no shell. Null where that cannot be told. */
export function findRunnerProcess(pid: number = process.ppid): RunnerProcess | null {
  const found = attempt(() => (process.platform === 'linux' ? inProc(pid) : byPs(pid)))
  if (!found) return null
  const { parent, program, words, terminal } = found
  if (SHELL.test(basename(program))) return findRunnerProcess(parent)
  return { pid, program, terminal: words.some((word) => ONE_PROMPT.test(word)) ? undefined : terminal }
}

export const isRunning = ({ pid }: RunnerProcess): boolean => attempt(() => process.kill(pid, 0)) ?? false

/** Whether nobody has just typed at its terminal. Only the time of the last key is looked at, as `w` does. */
export function isLeftAlone({ terminal }: RunnerProcess): boolean {
  const lastKey = terminal === undefined ? null : attempt(() => statSync(terminal).atimeMs)
  return lastKey !== null && Date.now() - lastKey >= GRAIN_MS
}

/** A signal that aborts once `holds` no longer does. */
export function whileTrue(holds: () => boolean, everyMs: number): AbortSignal {
  const controller = new AbortController()
  setInterval(() => holds() || controller.abort(), everyMs).unref()
  return controller.signal
}
