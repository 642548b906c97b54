import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import { UNSET } from '@/lib/core/forms/to-draft'
import type { Row } from '@/lib/core/forms/types'
import { type ContainerProps, useSchemaForm } from './context'
import { EmptyListAction } from './empty-list-action'
import { GroupFrame, INSET, NULL_NOTE } from './frame'
import { AddButton, OptionalGroup } from './optional-group'
import { DROP_MARK, Grip, useReorder } from './reorder'
import { RemoveRowButton, useRowEditing } from './rows'

/** A list, or a tuple, whose first rows are fixed. */
export function ListControl({ field, Child, ...props }: ContainerProps<'list'>): ReactElement {
  const { node, bare } = props
  const { change, shown } = useSchemaForm()
  const isOpen = node.draft.kind === 'list'
  const rows = node.children.flatMap(({ row }) => row ?? [])
  const fixed = isOpen ? field.prefix().length : 0
  const setRows = (next: Row[]): void =>
    change(node, next.length > 0 ? { ...(isOpen && node.draft), kind: 'list', rows: next } : UNSET)
  const reorder = useReorder(rows, (index) => node.children[index]?.label ?? '', setRows, fixed)
  const { list, adder, add, remove } = useRowEditing<HTMLOListElement>(rows, setRows)

  const actionsOf = (index: number, label: string): ReactElement => (
    <>
      {rows.length - fixed > 1 && (
        <>
          <span className="flex cursor-grab items-center px-1 touch:hidden" {...reorder.dragProps(index)}>
            <Grip />
          </span>
          {reorder.buttons(index)}
        </>
      )}
      <RemoveRowButton label={label} onClick={() => remove(index)} />
    </>
  )
  const body = (
    <div className={clsx('space-y-3', !bare && rows.length > 0 && INSET)}>
      <ol ref={list} className="space-y-2 empty:hidden">
        {node.children
          .filter((child) => shown.has(child))
          .map((child, index) => (
            <li key={child.row?.id} className={DROP_MARK} {...reorder.rowProps(index)}>
              <Child node={child} actions={index >= fixed && actionsOf(index, child.label)} />
            </li>
          ))}
      </ol>
      <div ref={adder} className="flex empty:hidden">
        {rows.length < field.maxItems && (!isOpen || field.item()) && (
          <AddButton onClick={add}>
            Add item<span className="sr-only"> to {node.label}</span>
          </AddButton>
        )}
      </div>
    </div>
  )

  if (field.isTuple) return <OptionalGroup {...props}>{body}</OptionalGroup>
  const tools = field.minItems === 0 && <EmptyListAction node={node} empty={{ kind: 'list', rows: [] }} />
  const note = node.value === null ? NULL_NOTE : isOpen && rows.length === 0 && 'Sent as an empty list'
  return (
    <GroupFrame {...props} tools={tools} note={note}>
      {body}
    </GroupFrame>
  )
}
