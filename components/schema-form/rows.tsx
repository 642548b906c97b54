import { X } from 'lucide-react'
import { type ReactElement, type RefObject, useRef } from 'react'
import { Button } from '@/components/ui'
import type { Row } from '@/lib/core/forms/types'
import { changeThenFocus } from './focus'

type RowEditing<List> = {
  list: RefObject<List | null>
  adder: RefObject<HTMLDivElement | null>
  add: () => void
  remove: (index: number) => void
}

/** Adding a row puts the focus in it, at the end of `list`. Removing one puts it on the button in `adder`. */
export function useRowEditing<List extends HTMLElement>(rows: Row[], setRows: (next: Row[]) => void): RowEditing<List> {
  const list = useRef<List>(null)
  const adder = useRef<HTMLDivElement>(null)
  const add = (): void =>
    changeThenFocus(
      () => setRows([...rows, { id: rows.reduce((id, row) => Math.max(id, row.id + 1), 0) }]),
      () => list.current?.lastElementChild,
    )
  const remove = (index: number): void =>
    changeThenFocus(
      () => setRows(rows.toSpliced(index, 1)),
      () => adder.current,
    )
  return { list, adder, add, remove }
}

export function RemoveRowButton({ label, onClick }: { label: string; onClick: () => void }): ReactElement {
  return (
    <Button variant="ghost" size="sm" onClick={onClick}>
      <X aria-hidden className="-mx-1 size-4" />
      <span className="sr-only">Remove {label}</span>
    </Button>
  )
}
