/** Longer than the gap between the repeats of a held key. */
const BRIEF_MS = 120
/** Longer than the gaps in someone's typing. */
export const PAUSE_MS = 1000

const INTERRUPT = '\x03'

/** Drops what was typed for something that is no longer on screen, until the keyboard has been still for `quietMs`. */
export function dropTypedAhead(quietMs: number = BRIEF_MS): Promise<void> {
  const { stdin } = process
  return new Promise((resolve) => {
    const drop = (keys: Buffer | string): void => {
      timer.refresh()
      if (keys.includes(INTERRUPT)) process.kill(process.pid, 'SIGINT')
    }
    const finish = (): void => {
      stdin.off('data', drop).setRawMode(false).pause()
      resolve()
    }
    const timer = setTimeout(finish, quietMs)
    stdin.setRawMode(true).on('data', drop).resume()
  })
}
