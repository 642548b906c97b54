import type { ReactElement } from 'react'
import { Checkbox, Code, RevealedText } from '@/components/ui'
import { constLabel } from '@/lib/core/forms/options'
import { openedDraft } from '@/lib/core/forms/read-form'
import { UNSET } from '@/lib/core/forms/to-draft'
import { type ControlProps, useSchemaForm } from './context'
import { GroupFrame } from './frame'

/** A value that the schema fixes. The person ticks it, unless it is only a fixed part of the answer. */
export function ConstControl({ field, ...props }: ControlProps<'const'>): ReactElement {
  const { node } = props
  const { change } = useSchemaForm()
  const label = constLabel(field.value)
  return (
    <GroupFrame {...props}>
      {node.required && !field.needsTick ? (
        <Code>{label}</Code>
      ) : (
        <Checkbox
          label={
            <>
              <RevealedText text={label} />
              <span className="sr-only">: {node.label}</span>
            </>
          }
          aria-required={node.required}
          checked={node.draft.kind === 'choice'}
          onChange={({ target }) => change(node, target.checked ? openedDraft(field) : UNSET)}
        />
      )}
    </GroupFrame>
  )
}
