import type { ReactElement } from 'react'
import { AS_TYPED, Field, Input } from '@/components/ui'
import type { DraftOf, Row } from '@/lib/core/forms/types'
import { type ContainerProps, useSchemaForm } from './context'
import { AddButton } from './optional-group'
import { RemoveRowButton, useRowEditing } from './rows'

type Props = Pick<ContainerProps<'object'>, 'node' | 'Child'> & { draft: DraftOf<'object'>; canAdd: boolean }

/** The entries of an object whose names the person chooses. */
export function MapRows({ node, draft, canAdd, Child }: Props): ReactElement {
  const { change, errors, shown } = useSchemaForm()
  const { rows } = draft
  const setRows = (next: Row[]): void => change(node, { ...draft, rows: next })
  const { list, adder, add, remove } = useRowEditing<HTMLUListElement>(rows, setRows)
  const rename = (id: number, key: string): void =>
    setRows(rows.map((row) => (row.id === id ? { ...row, key: key || undefined } : row)))

  return (
    <>
      <ul ref={list} className="space-y-3 empty:hidden">
        {node.children
          .filter((child) => child.row && shown.has(child))
          .map((child, index) => {
            const { id = index, key } = child.row ?? {}
            return (
              <li
                key={id}
                data-invalid={(key === undefined && errors.has(child)) || undefined}
                className="grid gap-x-3 gap-y-1 sm:grid-cols-[1fr_2fr]"
              >
                <Field label={`Name ${index + 1}`} className="pt-0.5 touch:sm:pt-4.5">
                  <Input
                    value={key ?? ''}
                    {...AS_TYPED}
                    autoComplete="off"
                    onChange={({ target }) => rename(id, target.value)}
                  />
                </Field>
                <Child node={child} actions={<RemoveRowButton label={child.label} onClick={() => remove(index)} />} />
              </li>
            )
          })}
      </ul>
      <div ref={adder} className="flex empty:hidden">
        {canAdd && (
          <AddButton onClick={add}>
            Add entry<span className="sr-only"> to {node.label}</span>
          </AddButton>
        )}
      </div>
    </>
  )
}
