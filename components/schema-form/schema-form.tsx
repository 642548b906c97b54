'use client'

import { type KeyboardEvent, type ReactElement, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import { isComposing } from '@/components/frame/keys'
import { Button, FieldError } from '@/components/ui'
import type { JsonSchema } from '@/lib/contract/common'
import type { FieldError as ServerError } from '@/lib/contract/errors'
import { allNodes, type FormNode } from '@/lib/forms/read-form'
import { FormContext } from './context'
import { focusInside } from './focus'
import { NodeControl } from './node-control'
import { firstNodes, placeServerErrors } from './placement'
import { useDraft } from './use-draft'

export type SchemaFormProps = {
  /** The form has no submit button. One elsewhere names this id in its `form` attribute. */
  id: string
  schema: JsonSchema
  /** The name of the value as a whole, such as "Answer". */
  label: string
  /** A value to edit. Left unchanged, it is submitted exactly as it came. */
  initialValue?: unknown
  /** Keeps what is entered across reloads, until `clearDraft`. */
  draftKey?: string
  serverErrors?: ServerError[]
  /** Where the value stood in the request's body. Errors outside it are the caller's to show. */
  prefix?: '/value' | '/args'
  disabled?: boolean
  onSubmit: (value: unknown) => void
  onValueChange?: (value: unknown) => void
}

const FIELDS_AT_ONCE = 200

/** Enter in a one-line box submits, unless it confirms an IME's word. With a modifier it is the page's or the box's. */
function submitOnEnter(event: KeyboardEvent<HTMLFormElement>): void {
  const isOneLine = event.target instanceof Element && event.target.matches('input, [data-enter-submits]')
  if (event.key !== 'Enter' || !isOneLine || event.defaultPrevented || event.shiftKey) return
  if (event.nativeEvent.isComposing || event.ctrlKey || event.metaKey) return
  event.preventDefault()
  if (!event.repeat && !isComposing(event.nativeEvent)) event.currentTarget.requestSubmit()
}

/** The number keys belong to the root, or to the only field of a root object. */
const soleField = (root: FormNode): FormNode | undefined =>
  root.field.kind === 'object' && root.children.length === 1 ? root.children[0] : root

function Form(props: SchemaFormProps): ReactElement {
  const { id, serverErrors = [], prefix = '/value', disabled, onValueChange } = props
  const { root, sent, submitCount, change, submit } = useDraft(props)
  const form = useRef<HTMLFormElement>(null)
  const [size, setSize] = useState(FIELDS_AT_ONCE)
  const nodes = useMemo(() => allNodes(root), [root])
  const shown = useMemo(() => firstNodes(nodes, size), [nodes, size])

  const errors = placeServerErrors(serverErrors, prefix, nodes, sent ? allNodes(sent) : nodes)
  if (submitCount > 0) for (const node of nodes) if (node.problem) errors.set(node, node.problem)
  const unseenError = [...errors].find(([node]) => !shown.has(node))

  const failure = `${submitCount} ${JSON.stringify(serverErrors)}`
  useEffect(() => {
    if (failure && !disabled) focusInside(form.current?.querySelector('[data-invalid]'))
  }, [failure, disabled])

  const report = useEffectEvent((value: unknown) => onValueChange?.(value))
  useEffect(() => report(root.value), [root])

  return (
    <form
      id={id}
      ref={form}
      noValidate
      onKeyDown={submitOnEnter}
      onSubmit={disabled ? (event) => event.preventDefault() : submit}
    >
      <fieldset disabled={disabled} role="none" className="min-w-0 space-y-3">
        <FormContext value={{ change, errors, shown, numbered: disabled ? undefined : soleField(root) }}>
          <NodeControl node={root} bare={root.label === props.label} />
        </FormContext>
        {shown.size < nodes.length && (
          <div data-invalid={unseenError && true} className="space-y-1.5">
            <Button onClick={() => setSize(size + FIELDS_AT_ONCE)}>
              Show more fields ({nodes.length - shown.size} left)
            </Button>
            <FieldError>{unseenError && `${unseenError[0].path.join('.')}: ${unseenError[1]}`}</FieldError>
          </div>
        )}
      </fieldset>
    </form>
  )
}

/** Any JSON Schema as a form. It submits what the person gave, or saw as a default, and nothing else. */
export function SchemaForm(props: SchemaFormProps): ReactElement {
  return <Form key={props.draftKey} {...props} />
}
