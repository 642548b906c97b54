import type { ReactElement } from 'react'
import { UNSET } from '@/lib/core/forms/to-draft'
import { jsonKey } from '@/lib/core/json-schema/json'
import { type ControlProps, useSchemaForm } from './context'
import { Action, GroupFrame } from './frame'
import { OptionList } from './option-list'

/** One of some values. A boolean is Yes and No, since an unticked box cannot tell "no" from no answer. */
export function ChoiceControl({ field, ...props }: ControlProps<'choice'>): ReactElement {
  const { node } = props
  const { change } = useSchemaForm()
  const tools = !node.required && node.value !== undefined && (
    <Action about={node.label} onClick={() => change(node, UNSET)}>
      Clear
    </Action>
  )
  return (
    <GroupFrame {...props} radios tools={tools}>
      <OptionList
        options={field.options}
        node={node}
        isPicked={(index) => field.options[index]?.value === node.value}
        onPick={(index) => change(node, { kind: 'choice', picked: jsonKey(field.options[index]?.value) })}
      />
    </GroupFrame>
  )
}
