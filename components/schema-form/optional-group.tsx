import { Plus } from 'lucide-react'
import { type ReactElement, type ReactNode, useRef } from 'react'
import { Button } from '@/components/ui'
import { openedDraft } from '@/lib/core/forms/read-form'
import { UNSET } from '@/lib/core/forms/to-draft'
import { type NodeProps, useSchemaForm } from './context'
import { changeThenFocus } from './focus'
import { Action, GroupFrame, NULL_NOTE } from './frame'

export function AddButton({ children, onClick }: { children: ReactNode; onClick: () => void }): ReactElement {
  return (
    <Button size="sm" icon={Plus} className="self-start" onClick={onClick}>
      <span className="truncate">{children}</span>
    </Button>
  )
}

type Props = NodeProps & { note?: string; children: ReactNode }

/** A group that exists only once it is added, so that the defaults inside it never bring it into being. */
export function OptionalGroup({ children, ...props }: Props): ReactElement {
  const { node } = props
  const { change } = useSchemaForm()
  const group = useRef<HTMLFieldSetElement>(null)
  const isOpen = node.draft.kind === node.field.kind
  const toggle = (): void =>
    changeThenFocus(
      () => change(node, isOpen ? UNSET : openedDraft(node.field)),
      () => group.current,
    )
  const tools = isOpen && !node.required && (
    <Action about={node.label} onClick={toggle}>
      Remove
    </Action>
  )
  return (
    <GroupFrame {...props} ref={group} tools={tools} note={isOpen ? props.note : node.value === null && NULL_NOTE}>
      {isOpen ? children : <AddButton onClick={toggle}>Add {node.label}</AddButton>}
    </GroupFrame>
  )
}
