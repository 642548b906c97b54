'use client'

import { type KeyboardEvent, type ReactElement, useEffect, useEffectEvent, useMemo, useRef } from 'react'
import { isComposing } from '@/components/frame/keys'
import { Button, FieldError } from '@/components/ui'
import type { FieldError as ServerError } from '@/lib/contract/problem'
import { allNodes, type FormNode } from '@/lib/core/forms/read-form'
import { toPointer } from '@/lib/core/json-schema/json'
import { FormContext } from './context'
import { focusInside } from './focus'
import { NodeControl } from './node-control'
import { firstUnseen, placeServerErrors } from './placement'
import { type DraftOptions, useDraft } from './use-draft'

type SchemaFormProps = DraftOptions & {
  /** The form has no submit button. One elsewhere names this id in its `form` attribute. */
  id: string
  serverErrors?: ServerError[]
  /** Where the value stood in the request's body. Errors outside it are the caller's to show. */
  prefix?: '/value' | '/args'
  onValueChange?: (value: unknown) => void
}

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
  const { id, serverErrors = [], prefix = '/value', onValueChange } = props
  const { root, shown, places, value, problems, sent, submitCount, showMore, change, submit } = useDraft(props)
  const form = useRef<HTMLFormElement>(null)
  const nodes = useMemo(() => allNodes(root), [root])
  const errors = placeServerErrors(serverErrors, prefix, nodes, sent ? allNodes(sent) : nodes)
  const messages = new Map(submitCount > 0 ? problems.map(({ path, message }) => [toPointer(path), message]) : [])
  for (const node of submitCount > 0 ? shown : []) {
    const problem = node.problem ?? (node.field.kind === 'ranked' && messages.get(toPointer(node.path)))
    if (problem) errors.set(node, problem)
  }
  const unseenError = firstUnseen(errors, shown, submitCount > 0 ? problems : [])

  const failure = `${submitCount} ${JSON.stringify(serverErrors)}`
  useEffect(() => {
    if (failure) focusInside(form.current?.querySelector('[data-invalid]'))
  }, [failure])

  const report = useEffectEvent((value: unknown) => onValueChange?.(value))
  useEffect(() => report(value), [value])

  return (
    <form id={id} ref={form} noValidate onKeyDown={submitOnEnter} onSubmit={submit} className="min-w-0 space-y-3">
      <FormContext value={{ change, errors, shown, places, showMore, numbered: soleField(root) }}>
        <NodeControl node={root} bare={root.label === props.label} />
      </FormContext>
      {shown.size < nodes.length && (
        <div data-invalid={unseenError && true} className="space-y-1.5">
          <Button onClick={showMore}>Show more fields ({nodes.length - shown.size} left)</Button>
          <FieldError>{unseenError && `${unseenError.path.join('.')}: ${unseenError.message}`}</FieldError>
        </div>
      )}
    </form>
  )
}

/** Any JSON Schema as a form. It submits what the person gave, or saw as a default, and nothing else. */
export function SchemaForm(props: SchemaFormProps): ReactElement {
  return <Form key={props.draftKey} {...props} />
}
