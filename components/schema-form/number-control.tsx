import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import { Input } from '@/components/ui'
import { isJsonNumber, type JsonNumber } from '@/lib/contract/json'
import { UNSET } from '@/lib/core/forms/to-draft'
import type { Bounds } from '@/lib/core/forms/types'
import { type ControlProps, useSchemaForm } from './context'
import { InputFrame, NULL_NOTE } from './frame'

/** The most digits that the narrow box shows whole. */
const SHORT = 20

/** zod bounds every integer by the largest safe one, which tells a person nothing. */
const telling = (bound?: JsonNumber): boolean => Math.abs(Number(bound)) < Number.MAX_SAFE_INTEGER

function range({ minimum, maximum }: Bounds): string | undefined {
  if (telling(minimum)) return telling(maximum) ? `${minimum} to ${maximum}` : `${minimum} or more`
  return telling(maximum) ? `Up to ${maximum}` : undefined
}

/** A text box, since a browser's number box silently drops a decimal comma or a pasted space. */
export function NumberControl({ field, ...props }: ControlProps<'number'>): ReactElement {
  const { node } = props
  const { change } = useSchemaForm()
  const text = node.draft.kind === 'number' ? node.draft.text : ''
  const wasRewritten = isJsonNumber(node.value) && Number(text) !== Number(node.value)
  // A phone's number pads have no minus sign.
  const isUnsigned = Number(field.minimum ?? field.exclusiveMinimum) >= 0
  return (
    <InputFrame {...props} note={wasRewritten && `Read as ${node.value}`}>
      {(input) => (
        <Input
          {...input}
          className={clsx('tabular-nums', text.length <= SHORT && 'max-w-56')}
          inputMode={isUnsigned ? (field.integer ? 'numeric' : 'decimal') : undefined}
          autoComplete="off"
          placeholder={node.draft.kind === 'null' ? NULL_NOTE : (field.placeholder ?? range(field))}
          value={text}
          onChange={({ target }) => change(node, target.value ? { kind: 'number', text: target.value } : UNSET)}
        />
      )}
    </InputFrame>
  )
}
