import { stringify } from 'csv-stringify/sync'

export type CsvColumns<Row> = Record<string, (row: Row) => unknown>

/** Without the byte order mark, Excel does not read the file as UTF-8. */
export const csvHeader = <Row>(columns: CsvColumns<Row>): string =>
  stringify([Object.keys(columns)], { bom: true, record_delimiter: 'windows' })

/** Formulas stay text. Text is always quoted, since some spreadsheets start a new cell at a semicolon or a tab. */
export function csvRows<Row>(columns: CsvColumns<Row>, rows: readonly Row[]): string {
  return stringify(
    rows.map((row) => Object.values(columns).map((cell) => cell(row))),
    { escape_formulas: true, quoted_string: true, record_delimiter: 'windows' },
  )
}
