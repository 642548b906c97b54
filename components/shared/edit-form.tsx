'use client'

import { type MouseEvent, type ReactElement, useEffect, useEffectEvent, useRef, useState } from 'react'
import { type DefaultValues, type FieldValues, type Path, type UseFormReturn, useForm } from 'react-hook-form'
import { showServerError } from '@/components/queries/api'
import { Button, Notice, RevealedText, toast } from '@/components/ui'
import type { JsonObject } from '@/lib/contract/common'
import { BeckonError } from '@/lib/contract/errors'
import { stringifyJson } from '@/lib/contract/json'
import { changedFields, isSame, mergeEdits } from '@/lib/core/forms/merge'

/** Each field's label, and its value in words. */
export type Words = Record<string, string | number | boolean | string[]>

export interface EditForm<Saved, Values extends FieldValues> {
  form: UseFormReturn<Values>
  /** The saved values that the person began editing from. Send them as `expected`. */
  expected: Saved
  changes: Partial<Values>
  isDirty: boolean
  submit: (save: (values: Values) => void) => ReturnType<UseFormReturn<Values>['handleSubmit']>
  /** For a form that stays open. It shows `message`, and keeps what was typed during the save. */
  onSaved: (saved: Saved, message: string) => void
  onError: (error: Error) => void
  discard: () => void
  /** Draw it inside the form, above the button that saves. */
  conflict: ReactElement | null
}

const isStale = (error: Error): boolean =>
  error instanceof BeckonError &&
  error.code === 'conflict' &&
  error.errors.some(({ path }) => path.startsWith('expected.'))

function inWords(value: Words[string] | undefined): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No'
  return [value].flat().join(', ') || 'None'
}

type ConflictProps = { theirs: Words; onKeep?: () => void; onDiscard: () => void }

const bringIntoView = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' })

function Conflict({ theirs, onKeep, onDiscard }: ConflictProps): ReactElement {
  const thenLeave = (choose: () => void) => (event: MouseEvent<HTMLButtonElement>) => {
    event.currentTarget.form?.querySelector<HTMLElement>('[type=submit]')?.focus()
    choose()
  }
  return (
    <Notice
      role="alert"
      tone="warning"
      className="col-span-full"
      title="Not saved: this was changed while you were editing"
    >
      {onKeep ? (
        <div ref={bringIntoView} className="scroll-m-16 space-y-2">
          <ul className="wrap-anywhere max-h-40 overflow-y-auto whitespace-pre-wrap">
            {Object.entries(theirs).map(([label, value]) => (
              <li key={label}>
                <span className="font-medium">{label}</span> is now: <RevealedText text={inWords(value)} />
              </li>
            ))}
          </ul>
          <div className="flex flex-wrap gap-2">
            <Button size="sm" busy={false} onClick={thenLeave(onKeep)}>
              Keep my changes
            </Button>
            <Button size="sm" busy={false} onClick={thenLeave(onDiscard)}>
              Discard my changes
            </Button>
          </div>
        </div>
      ) : (
        'What you typed is still here. Check the form, and save again.'
      )}
    </Notice>
  )
}

/**
 * A form over something that others can change too. `saved` is the latest read of the fields that it edits, as the API
 * names them. The form follows changes to fields that the person left alone; for the rest, the person chooses.
 * Give `toValues` where the form's values differ from the saved ones.
 */
export function useEditForm<Saved extends JsonObject, Values extends FieldValues = Saved>(
  saved: Saved,
  describe: (saved: Saved) => Words,
  toValues: (saved: Saved) => Values = (given) => ({ ...given }) as FieldValues as Values,
): EditForm<Saved, Values> {
  const [base, setBase] = useState(saved)
  const [refused, setRefused] = useState(false)
  const form = useForm<Values>({ defaultValues: toValues(saved) as DefaultValues<Values> })
  const sent = useRef(toValues(saved))
  const values = form.watch()

  function show(next: Saved, shown: Values): void {
    setBase(next)
    for (const [name, value] of Object.entries(changedFields(form.getValues(), shown)))
      form.setValue(name as Path<Values>, structuredClone(value))
  }
  function settle(next: Saved, shown: Values): void {
    show(next, shown)
    setRefused(false)
    form.clearErrors()
  }
  const merge = (): { merged: Values; clash: boolean } => mergeEdits(toValues(base), form.getValues(), toValues(saved))
  const follow = useEffectEvent(() => {
    const { merged, clash } = merge()
    if (!clash) show(saved, merged)
  })
  const latest = stringifyJson(saved)
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows changes, not each read of the same values
  useEffect(() => follow(), [latest])

  const discard = (): void => settle(saved, toValues(saved))
  const behind = latest !== stringifyJson(base)
  return {
    form,
    expected: base,
    changes: changedFields(toValues(base), values),
    isDirty: !isSame(toValues(base), { ...toValues(base), ...values }),
    submit: (save) =>
      form.handleSubmit((given) => {
        sent.current = structuredClone(given)
        save(given)
      }),
    onSaved: (next, message) => {
      settle(next, mergeEdits(sent.current, form.getValues(), toValues(next)).merged)
      toast(message)
    },
    onError: (error) => {
      setRefused(isStale(error))
      if (!isStale(error)) showServerError(form, error)
    },
    discard,
    conflict: refused ? (
      <Conflict
        theirs={changedFields(describe(base), describe(saved)) as Words}
        onKeep={behind ? () => settle(saved, merge().merged) : undefined}
        onDiscard={discard}
      />
    ) : null,
  }
}

/** The row that is being edited, kept current. It outlives its place in the list, and so does what was typed. */
export function useEdited<Row extends { id: string }>(rows: Row[] = []): [Row | null, (row: Row | null) => void] {
  const [row, setRow] = useState<Row | null>(null)
  return [rows.find(({ id }) => id === row?.id) ?? row, setRow]
}
