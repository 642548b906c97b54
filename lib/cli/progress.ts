const REDRAW_MS = 100
const CLEAR_LINE = '\r\x1b[2K'

export interface Progress {
  /** `text` is called only when the line is drawn. */
  show(text: () => string): void
  clear(): void
}

/** One line on standard error that is drawn over and over, if that is a terminal. */
export function startProgress(wanted: boolean = true): Progress {
  const visible = wanted && process.stderr.isTTY
  let drawnAt = 0
  return {
    show: (text) => {
      if (!visible || Date.now() - drawnAt < REDRAW_MS) return
      drawnAt = Date.now()
      process.stderr.write(CLEAR_LINE + text())
    },
    clear: () => {
      if (drawnAt > 0) process.stderr.write(CLEAR_LINE)
    },
  }
}

export const formatCount = (count: number): string => count.toLocaleString('en')
