import type { ReactElement } from 'react'
import { UNSET } from '@/lib/forms/to-draft'
import { type ControlProps, useSchemaForm } from './context'
import { InputFrame, NULL_NOTE } from './frame'
import { PickerInput } from './picker-input'

export function DateControl({ field, ...props }: ControlProps<'date'>): ReactElement {
  const { node } = props
  const { change } = useSchemaForm()
  return (
    <InputFrame {...props} note={node.draft.kind === 'null' && NULL_NOTE}>
      {(input) => (
        <PickerInput
          {...input}
          type={field.picker}
          text={node.draft.kind === 'date' ? node.draft.text : ''}
          onText={(text) => change(node, text ? { kind: 'date', text } : UNSET)}
        />
      )}
    </InputFrame>
  )
}
