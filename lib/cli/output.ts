import { stringifyJson } from '../contract/json.ts'
import { revealHidden } from '../core/wording/reveal.ts'

/** `JSON.stringify` leaves these as they are, and a terminal would act on them. */
const TERMINAL_CONTROLS = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g

export function jsonLine(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  return stringifyJson(value).replace(TERMINAL_CONTROLS, escaped)
}

/** One line of JSON, for `--json`. */
export const printJson = (value: unknown): void => console.log(jsonLine(value))

/** Text that keeps to its line, and that a terminal shows and does not obey. */
export const oneLine = (text: string): string => revealHidden(text).replaceAll('\n', '⏎').replaceAll('\t', ' ')

export function printLines(lines: string[]): void {
  for (const line of lines.flatMap((each) => each.split(/\r?\n/))) console.log(oneLine(line))
}

/** Prints rows under their headers. The last column is not padded, so put the longest text there. */
export function printTable<Row>(columns: Record<string, (row: Row) => string | null>, rows: readonly Row[]): void {
  const headers = Object.keys(columns)
  const lines = [headers, ...rows.map((row) => Object.values(columns).map((cell) => oneLine(cell(row) ?? '-')))]
  const widths = headers.map((_, index) =>
    lines.reduce((width, cells) => Math.max(width, cells[index]?.length ?? 0), 0),
  )
  for (const cells of lines)
    console.log(
      cells
        .map((cell, index) => cell.padEnd(widths[index] ?? 0))
        .join('  ')
        .trimEnd(),
    )
}
