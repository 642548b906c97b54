import type { ReactElement } from 'react'
import { Textarea } from '@/components/ui'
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
          autoCapitalize="off"
          autoCorrect="off"
          spellCheck={false}
          value={node.draft.kind === 'json' ? node.draft.text : ''}
          onChange={({ target }) => change(node, { kind: 'json', text: target.value })}
        />
      )}
    </InputFrame>
  )
}
