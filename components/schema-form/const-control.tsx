import type { ReactElement } from 'react'
import { Checkbox, Code } from '@/components/ui'
import { valueLabel } from '@/lib/forms/options'
import { openedDraft } from '@/lib/forms/read-form'
import { UNSET } from '@/lib/forms/to-draft'
import { type ControlProps, useSchemaForm } from './context'
import { GroupFrame } from './frame'

/** A value that the schema fixes. The person can only leave it out, where that is allowed. */
export function ConstControl({ field, ...props }: ControlProps<'const'>): ReactElement {
  const { node } = props
  const { change } = useSchemaForm()
  const label = valueLabel(field.value)
  return (
    <GroupFrame {...props}>
      {node.required ? (
        <Code>{label}</Code>
      ) : (
        <Checkbox
          label={label}
          checked={node.value !== undefined}
          onChange={({ target }) => change(node, target.checked ? openedDraft(field) : UNSET)}
        />
      )}
    </GroupFrame>
  )
}
