import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import { pickBranch } from '@/lib/core/forms/read-form'
import { UNSET } from '@/lib/core/forms/to-draft'
import { type ContainerProps, useSchemaForm } from './context'
import { Action, GroupFrame, INSET, NULL_NOTE } from './frame'
import { OptionList } from './option-list'

/** A selector, and under it the fields of the branch that is picked. */
export function UnionControl({ field, Child, ...props }: ContainerProps<'union'>): ReactElement {
  const { node } = props
  const { change } = useSchemaForm()
  const [child] = node.children
  const isBlank = child?.field.kind === 'object' && child.children.length === 0 && !child.field.extra()
  const tools = !node.required && node.draft.kind === 'union' && node.value !== undefined && (
    <Action about={node.label} onClick={() => change(node, UNSET)}>
      Clear
    </Action>
  )
  return (
    <GroupFrame {...props} tools={tools} note={node.draft.kind === 'null' && NULL_NOTE}>
      <OptionList
        options={field.branches()}
        node={node}
        isPicked={(index) => node.draft.kind === 'union' && node.draft.branch === index}
        onPick={(index) => change(node, pickBranch(node, index))}
      />
      {child && (
        <div className={clsx(!isBlank && 'mt-2', child.children.length > 0 && INSET)}>
          <Child node={child} bare />
        </div>
      )}
    </GroupFrame>
  )
}
