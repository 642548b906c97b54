import type { ReactElement } from 'react'
import { PickerInput } from '@/components/ui'
import { UNSET } from '@/lib/core/forms/to-draft'
import { type ControlProps, useSchemaForm } from './context'
import { InputFrame, NULL_NOTE } from './frame'

export function DateControl({ field, ...props }: ControlProps<'date'>): ReactElement {
  const { node } = props
  const { change } = useSchemaForm()
  return (
    <InputFrame {...props} note={node.draft.kind === 'null' && NULL_NOTE}>
      {(input) => (
        <PickerInput
          {...input}
          className="max-w-64 flex-1 basis-52"
          type={field.picker}
          text={node.draft.kind === 'date' ? node.draft.text : ''}
          onText={(text) => change(node, text ? { kind: 'date', text } : UNSET)}
        />
      )}
    </InputFrame>
  )
}
