import { ArrowDown, ArrowUp, GripVertical } from 'lucide-react'
import { type ComponentProps, type ReactElement, useState } from 'react'
import { announce, Button } from '@/components/ui'

type Reorder = {
  /** For the element of each row: it takes drops, and Alt with an arrow key moves it. */
  rowProps: (index: number) => ComponentProps<'li'>
  /** For whatever the row is dragged by. */
  dragProps: (index: number) => Pick<ComponentProps<'li'>, 'draggable' | 'onDragStart' | 'onDragEnd'>
  buttons: (index: number) => ReactElement
}

export const DROP_MARK =
  'data-[drop=above]:shadow-[0_-2px_0_var(--color-accent-ink)] data-[drop=below]:shadow-[0_2px_0_var(--color-accent-ink)]'

export function Grip(): ReactElement {
  return <GripVertical aria-hidden className="size-4 shrink-0 text-muted touch:hidden" />
}

/** Reordering by drag, by key and by button. Rows before `first` stay where they are. */
export function useReorder<T>(
  rows: T[],
  labelOf: (index: number) => string,
  onOrder: (rows: T[]) => void,
  first: number = 0,
): Reorder {
  const [drag, setDrag] = useState<{ from: number; over: number }>()
  const canMove = (to: number): boolean => to >= first && to < rows.length
  const move = (from: number, to: number): void => {
    if (!canMove(from) || !canMove(to) || from === to) return
    onOrder(rows.toSpliced(from, 1).toSpliced(to, 0, ...rows.slice(from, from + 1)))
    announce(`${labelOf(from)} moved to place ${to + 1} of ${rows.length}`)
  }
  const moveButton = (index: number, step: -1 | 1): ReactElement => {
    const Icon = step < 0 ? ArrowUp : ArrowDown
    return (
      // Not `disabled`, which would drop the focus when a row reaches the end.
      <Button
        variant="ghost"
        size="sm"
        className="aria-disabled:opacity-35"
        aria-disabled={!canMove(index + step)}
        onClick={() => move(index, index + step)}
      >
        <Icon aria-hidden className="-mx-1 size-4" />
        <span className="sr-only">{`Move ${labelOf(index)} ${step < 0 ? 'up' : 'down'}`}</span>
      </Button>
    )
  }

  return {
    rowProps: (index) => ({
      ...(drag?.over === index && drag.from !== index && { 'data-drop': index < drag.from ? 'above' : 'below' }),
      onDragOver: (event) => {
        if (!drag) return
        event.preventDefault()
        if (drag.over !== index) setDrag({ ...drag, over: index })
      },
      onDrop: (event) => {
        if (!drag) return
        event.preventDefault()
        move(drag.from, index)
      },
      onKeyDown: (event) => {
        // In a text box the same keys move the caret.
        const onButton = event.target instanceof HTMLButtonElement
        if (event.defaultPrevented || !event.altKey || !onButton || !/^Arrow(Up|Down)$/.test(event.key)) return
        event.preventDefault()
        move(index, index + (event.key === 'ArrowUp' ? -1 : 1))
      },
    }),
    dragProps: (index) => ({
      draggable: true,
      onDragStart: (event) => {
        event.dataTransfer.effectAllowed = 'move'
        // A drag needs some data to start, and plain text could be dropped into a box.
        event.dataTransfer.setData('application/x-beckon-row', String(index))
        setDrag({ from: index, over: index })
      },
      onDragEnd: () => setDrag(undefined),
    }),
    buttons: (index) => (
      <>
        {moveButton(index, -1)}
        {moveButton(index, 1)}
      </>
    ),
  }
}
