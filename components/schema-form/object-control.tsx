import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import { type ContainerProps, useSchemaForm } from './context'
import { INSET } from './frame'
import { MapRows } from './map-rows'
import { OptionalGroup } from './optional-group'

export function ObjectControl({ field, Child, ...props }: ContainerProps<'object'>): ReactElement {
  const { node, bare } = props
  const { shown } = useSchemaForm()
  const { draft } = node
  const extra = draft.kind === 'object' ? field.extra() : undefined
  const isRoot = node.path.length === 0
  // At the root, an object that says nothing about its keys is a bare confirmation.
  const isConfirmation = isRoot && field.namesNoKeys && node.children.length === 0
  return (
    <OptionalGroup {...props} note={isConfirmation ? 'There is nothing to fill in.' : undefined}>
      <div className={clsx('flex flex-col gap-3', !bare && INSET)}>
        {node.children.map((child) => !child.row && shown.has(child) && <Child key={child.path.at(-1)} node={child} />)}
        {draft.kind === 'object' && (
          <MapRows node={node} draft={draft} canAdd={!!extra && !isConfirmation} Child={Child} />
        )}
      </div>
    </OptionalGroup>
  )
}
