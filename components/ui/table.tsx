import { clsx } from 'clsx'
import type { ReactElement, ReactNode } from 'react'
import { Card } from './page'
import { PagedList, type PagedListProps } from './states'

export type Column<Row> = {
  header: string
  cell: (row: Row) => ReactNode
  /** For a column of buttons: the header is read out but not drawn. */
  hideHeader?: boolean
  align?: 'right'
  className?: string
}
/** `rowKey` is needed only for rows that have no `id`. */
type TableProps<Row> = { label: string; columns: Column<Row>[]; rows: readonly Row[]; rowKey?: (row: Row) => string }

/** A table where there is room. In a narrow space each row becomes a block of labelled lines under its first cell. */
export function Table<Row>({ label, columns, rows, rowKey }: TableProps<Row>): ReactElement {
  return (
    <Card flush className="@container">
      <table aria-label={label} className="@max-2xl:block w-full">
        <thead className="@max-2xl:sr-only border-b text-muted text-xs">
          <tr>
            {columns.map(({ header, hideHeader, align }) => (
              <th
                key={header}
                scope="col"
                className={clsx('px-3 py-2 font-medium first:pl-4 last:pr-4', align ? 'text-right' : 'text-left')}
              >
                <span className={hideHeader ? 'sr-only' : undefined}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="@max-2xl:block divide-y">
          {rows.map((row) => (
            <tr
              key={rowKey?.(row) ?? (row as { id: string }).id}
              className="@max-2xl:flex flex-col gap-1.5 @max-2xl:p-4"
            >
              {columns.map(({ header, cell, hideHeader, align, className }, index) => (
                <td
                  key={header}
                  className={clsx(
                    '@max-2xl:flex items-baseline gap-3 @2xl:px-3 @2xl:py-2.5 @2xl:last:pr-4 @2xl:first:pl-4',
                    align && '@2xl:text-right',
                    className,
                  )}
                >
                  {index > 0 && !hideHeader && (
                    <span aria-hidden className="@2xl:hidden w-20 shrink-0 text-muted text-xs">
                      {header}
                    </span>
                  )}
                  <div className={clsx('min-w-0 flex-1', index === 0 && 'wrap-anywhere @2xl:min-w-28')}>
                    {cell(row)}
                  </div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  )
}

interface PagedTableProps<Row> extends Omit<TableProps<Row>, 'rows'>, PagedListProps<Row> {
  /** A row's buttons, in a last column. */
  actions?: Column<Row>['cell']
}

/** A paged list as a table, with its loading, failed and empty states. */
export function PagedTable<Row>({ query, empty, actions, columns, ...table }: PagedTableProps<Row>): ReactElement {
  const last: Column<Row>[] = actions ? [{ header: 'Actions', hideHeader: true, align: 'right', cell: actions }] : []
  return (
    <PagedList query={query} empty={empty}>
      {(rows) => <Table {...table} columns={[...columns, ...last]} rows={rows} />}
    </PagedList>
  )
}
