import type { ReactElement } from 'react'
import { UNSET } from '@/lib/core/forms/to-draft'
import type { FieldOf } from '@/lib/core/forms/types'
import { jsonKey } from '@/lib/core/json-schema/json'
import { type ControlProps, useSchemaForm } from './context'
import { EmptyListAction } from './empty-list-action'
import { GroupFrame } from './frame'
import { OptionList } from './option-list'

function howMany({ minItems, maxItems, options }: FieldOf<'multi-choice'>): string | undefined {
  if (maxItems >= options.length) return minItems > 0 ? `Choose at least ${minItems}` : undefined
  if (minItems === maxItems) return `Choose ${maxItems}`
  return minItems > 0 ? `Choose ${minItems} to ${maxItems}` : `Choose up to ${maxItems}`
}

export function MultiChoiceControl({ field, ...props }: ControlProps<'multi-choice'>): ReactElement {
  const { node } = props
  const { change } = useSchemaForm()
  const chosen = new Set(Array.isArray(node.value) ? node.value : [])
  const toggle = (toggled: number): void => {
    const picked = field.options.filter(({ value }, index) => chosen.has(value) !== (index === toggled))
    change(
      node,
      picked.length > 0 ? { kind: 'multi-choice', picked: picked.map(({ value }) => jsonKey(value)) } : UNSET,
    )
  }
  const tools = field.minItems === 0 && <EmptyListAction node={node} empty={{ kind: 'multi-choice', picked: [] }} />
  return (
    <GroupFrame {...props} tools={tools} note={howMany(field)}>
      <OptionList
        multiple
        options={field.options}
        node={node}
        isPicked={(index) => chosen.has(field.options[index]?.value)}
        onPick={toggle}
      />
    </GroupFrame>
  )
}
