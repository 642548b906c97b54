import type { ReactElement } from 'react'
import { Options, PickerInput, Select } from '@/components/ui'
import { offsetText } from '@/lib/core/forms/moments'
import { type ControlProps, useSchemaForm } from './context'
import { InputFrame, NULL_NOTE } from './frame'

const WHOLE_HOURS = Array.from({ length: 27 }, (_, index) => index - 12)
const PART_HOURS = [-9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75]
const OFFSETS = [...WHOLE_HOURS, ...PART_HOURS].sort((a, b) => a - b).map((hours) => offsetText(hours * 60))

export function MomentControl({ field, ...props }: ControlProps<'moment'>): ReactElement {
  const { node } = props
  const { change } = useSchemaForm()
  const { local, zone } = node.draft.kind === 'moment' ? node.draft : { local: '', zone: undefined }
  const offsets = [...new Set([...OFFSETS, zone ?? 'Z'])]
  const note = node.value === null ? NULL_NOTE : node.value !== undefined && `Sent as ${node.value}`
  return (
    <InputFrame {...props} note={note}>
      {(input) => (
        <div className="flex flex-wrap gap-2">
          <PickerInput
            {...input}
            className="max-w-64 flex-1 basis-52"
            type={field.format === 'time' ? 'time' : 'datetime-local'}
            text={local}
            onText={(text) => change(node, { kind: 'moment', local: text, zone })}
          />
          <Select
            aria-label="Time zone"
            aria-describedby={input.id}
            className="max-w-64 flex-1 basis-44"
            value={zone ?? ''}
            onChange={({ target }) => change(node, { kind: 'moment', local, zone: target.value || undefined })}
          >
            <option value="">Your time ({Intl.DateTimeFormat().resolvedOptions().timeZone})</option>
            <Options of={offsets.map((offset) => [offset, offset === 'Z' ? 'UTC' : `UTC${offset}`])} />
          </Select>
        </div>
      )}
    </InputFrame>
  )
}
