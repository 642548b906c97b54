import { revealHidden } from '../core/wording/reveal.ts'

/** Text that keeps to its line, and that a terminal shows and does not obey. */
export const oneLine = (text: string): string => revealHidden(text).replaceAll('\n', '⏎').replaceAll('\t', ' ')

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
