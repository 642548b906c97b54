import type { ReactElement } from 'react'
import { Markdown } from '@/components/ui'
import { Disclosure } from './disclosure'
import { limitWords, type Row, rowsOf, type Schemas, typeWords } from './schema-rows'

type Props = { schemas: Schemas; markRequired: boolean }

function FieldRow({ row, ...props }: Props & { row: Row }): ReactElement {
  const inner = rowsOf(row.schema, props.schemas)
  return (
    <li className="space-y-0.5 py-2">
      <p className="wrap-anywhere flex flex-wrap items-baseline gap-x-2">
        <code className="font-medium font-mono text-code">{row.name}</code>
        <span className="font-mono text-muted text-xs">{typeWords(row.schema)}</span>
        {props.markRequired && row.required && <span className="text-warning text-xs">required</span>}
        <span className="text-muted text-xs">{limitWords(row.schema)}</span>
      </p>
      {row.description && <Markdown text={row.description} />}
      {inner.length > 0 && (
        <Disclosure summary={`Fields of ${row.name}`} className="py-0.5 text-muted hover:text-ink touch:py-3">
          {() => (
            <div className="ml-2 border-l pl-3">
              <FieldList rows={inner} {...props} />
            </div>
          )}
        </Disclosure>
      )}
    </li>
  )
}

export function FieldList({ rows, ...props }: Props & { rows: Row[] }): ReactElement {
  return (
    <ul className="divide-y">
      {rows.map((row) => (
        <FieldRow key={row.name} row={row} {...props} />
      ))}
    </ul>
  )
}
