import type { ReactElement } from 'react'
import type { FormNode } from '@/lib/core/forms/read-form'
import { UNSET } from '@/lib/core/forms/to-draft'
import type { Draft } from '@/lib/core/forms/types'
import { useSchemaForm } from './context'
import { Action } from './frame'

/** A list that may be left out is left out while it has no items. This sends `[]` instead. */
export function EmptyListAction({ node, empty }: { node: FormNode; empty: Draft }): ReactElement | null {
  const { change } = useSchemaForm()
  const length = Array.isArray(node.value) ? node.value.length : undefined
  const isEmptyAnyway = length === 0 && node.required && !node.field.nullable
  if (length || isEmptyAnyway) return null
  return (
    <Action
      about={`list for ${node.label}`}
      pressed={length === 0}
      onClick={() => change(node, length === 0 ? UNSET : empty)}
    >
      Empty
    </Action>
  )
}
