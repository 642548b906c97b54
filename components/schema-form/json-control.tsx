import type { ReactElement } from 'react'
import { AS_TYPED, Textarea } from '@/components/ui'
import { type NodeProps, useSchemaForm } from './context'
import { InputFrame } from './frame'

export function JsonControl(props: NodeProps): ReactElement {
  const { node } = props
  const { change } = useSchemaForm()
  return (
    <InputFrame {...props} note='JSON, such as "text", 12, true, [1, 2] or {"key": "value"}'>
      {(input) => (
        <Textarea
          {...input}
          data-json-editor
          className="block font-mono"
          {...AS_TYPED}
          autoCorrect="off"
          value={node.draft.kind === 'json' ? node.draft.text : ''}
          onChange={({ target }) => change(node, { kind: 'json', text: target.value })}
        />
      )}
    </InputFrame>
  )
}
