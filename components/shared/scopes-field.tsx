'use client'

import { X } from 'lucide-react'
import {
  type KeyboardEvent,
  type ReactElement,
  type Ref,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
  useState,
} from 'react'
import { Controller, type FieldValues, get, type Path, type UseFormReturn } from 'react-hook-form'
import { isComposing } from '@/components/frame/keys'
import { AS_TYPED, Button, Field, FieldError, IconButton, Input, RevealedText } from '@/components/ui'
import type { FieldProps } from '@/components/ui/field'
import { isSame } from '@/lib/core/forms/merge'
import { KNOWN_SCOPES, scopeProblem } from '@/lib/core/scopes/scopes'
import { describeScope } from '@/lib/core/wording/scope-words'
import { ScopeChip } from './scope-list'

type ScopesInputProps = {
  value: readonly string[]
  onChange: (scopes: string[]) => void
  suggestions?: readonly string[]
  problemOf?: (scope: string) => string | null
  ref?: Ref<HTMLInputElement>
}

const together = (listed: readonly string[], text: string): string[] =>
  text.trim() && !listed.includes(text.trim()) ? [...listed, text.trim()] : [...listed]

/** What is typed is part of the value at once, so no form can leave it out, and nothing moves on leaving the box. */
function ScopesInput({
  value,
  onChange,
  suggestions = KNOWN_SCOPES,
  problemOf = scopeProblem,
  ref,
}: ScopesInputProps): ReactElement {
  const listId = useId()
  const frame = useRef<HTMLDivElement>(null)
  const [typed, setTyped] = useState({ listed: value, text: '' })
  const [problem, setProblem] = useState<string | null>(null)
  // The form may have been given other values since.
  const { listed, text } = isSame(value, together(typed.listed, typed.text)) ? typed : { listed: value, text: '' }

  function change(scopes: readonly string[], next: string): void {
    setTyped({ listed: scopes, text: next })
    setProblem(null)
    onChange(together(scopes, next))
  }
  function add(): boolean {
    const found = text.trim() ? problemOf(text.trim()) : null
    setProblem(found)
    if (found) frame.current?.querySelector('input')?.focus()
    else setTyped({ listed: value, text: '' })
    return !found
  }
  const onSubmit = useEffectEvent((event: Event) => {
    if (add()) return
    event.preventDefault()
    event.stopPropagation()
  })
  useEffect(() => {
    const form = frame.current?.closest('form')
    const listener = (event: Event): void => onSubmit(event)
    form?.addEventListener('submit', listener)
    return () => form?.removeEventListener('submit', listener)
  }, [])
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || isComposing(event.nativeEvent) || !text.trim()) return
    event.preventDefault()
    add()
  }

  return (
    <div ref={frame} className="flex flex-col gap-1.5">
      <div className="flex gap-2">
        <Input
          ref={ref}
          list={listId}
          value={text}
          placeholder="git.push or filesystem.write:/repo"
          autoComplete="off"
          {...AS_TYPED}
          onChange={(event) => change(listed, event.target.value)}
          onKeyDown={onKeyDown}
        />
        <Button onClick={add} aria-label="Add scope">
          Add
        </Button>
      </div>
      <datalist id={listId}>
        {suggestions
          .filter((scope) => !listed.includes(scope))
          .map((scope) => (
            <option key={scope} value={scope} label={describeScope(scope)} />
          ))}
      </datalist>
      <FieldError>{text && problem}</FieldError>
      {listed.length > 0 && (
        <ul className="divide-y rounded-md border">
          {listed.map((scope) => (
            <li key={scope} className="flex items-center gap-2 py-0.5 pr-0.5 pl-2">
              <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2 py-1">
                <ScopeChip scope={scope} />
                <span className="wrap-anywhere text-muted text-xs">
                  <RevealedText text={describeScope(scope)} />
                </span>
              </span>
              <IconButton
                icon={X}
                label={`Remove ${scope}`}
                // The row below takes this one's place, and must not get the second half of a double click.
                busy={false}
                onClick={() =>
                  change(
                    listed.filter((each) => each !== scope),
                    text,
                  )
                }
              />
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}

type Props<Values extends FieldValues> = Pick<ScopesInputProps, 'suggestions' | 'problemOf'> &
  Omit<FieldProps, 'error' | 'children'> & { form: UseFormReturn<Values>; name: Path<Values>; required?: boolean }

/** Edits a list of scopes in a form. */
export function ScopesField<Values extends FieldValues>(props: Props<Values>): ReactElement {
  const { form, name, required, suggestions, problemOf, ...label } = props
  const error = get(form.formState.errors, name) as { message?: string } | undefined
  return (
    <Field {...label} error={error?.message}>
      <Controller
        control={form.control}
        name={name}
        rules={required ? { required: 'Add at least one scope.' } : undefined}
        render={({ field }) => <ScopesInput {...field} suggestions={suggestions} problemOf={problemOf} />}
      />
    </Field>
  )
}
