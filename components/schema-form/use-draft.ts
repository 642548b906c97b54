import { type BaseSyntheticEvent, useMemo, useState } from 'react'
import { useController, useForm } from 'react-hook-form'
import type { JsonSchema } from '@/lib/contract/common'
import { parseJson, stringifyJson } from '@/lib/contract/json'
import { type DrawnPart, drawnPart } from '@/lib/core/forms/drawn-part'
import { fieldTree } from '@/lib/core/forms/field-tree'
import { type FormNode, readForm } from '@/lib/core/forms/read-form'
import { toDraft } from '@/lib/core/forms/to-draft'
import type { Draft, Field } from '@/lib/core/forms/types'
import { loadDraft, saveDraft } from './draft-store'

export type DraftOptions = {
  schema: JsonSchema
  /** The name of the value as a whole, such as "Answer". */
  label: string
  /** A value to edit. Left unchanged, it is submitted exactly as it came. */
  initialValue?: unknown
  /** Keeps what is entered across reloads, until `clearDraft`. */
  draftKey?: string
  onSubmit: (value: unknown) => void
}

const FIELDS_AT_ONCE = 200

type FormReading = DrawnPart & { root: FormNode }

function readDraft(field: Field, stored: unknown, label: string, size: number): FormReading {
  const draft = (stored ?? undefined) as Draft | undefined
  const root = readForm(field, draft, label)
  return { root, ...drawnPart(root, draft, size) }
}

type DraftForm = FormReading & {
  /** The form as it stood when it was last sent. */
  sent: FormNode | undefined
  submitCount: number
  showMore: () => void
  change: (node: FormNode, draft: Draft) => void
  submit: (event?: BaseSyntheticEvent) => Promise<void>
}

/** The whole draft is one field of react-hook-form, whose paths could not tell the name `a.b` from `b` inside `a`. */
export function useDraft({ schema, initialValue, draftKey, label, onSubmit }: DraftOptions): DraftForm {
  // Callers often build the schema as they render, so it is known by its text.
  const schemaText = useMemo(() => stringifyJson(schema), [schema])
  const field = useMemo(() => fieldTree(parseJson(schemaText)), [schemaText])
  const [start] = useState(
    () => (draftKey && loadDraft(draftKey)) || (initialValue === undefined ? null : toDraft(field, initialValue)),
  )
  const [sent, setSent] = useState<FormNode>()

  const name = field.kind === 'object' ? label : (field.title ?? label)
  const [size, setSize] = useState(FIELDS_AT_ONCE)
  const read = (draft: unknown): FormReading => readDraft(field, draft, name, size)
  const { control, handleSubmit, formState } = useForm<{ draft: unknown }>({
    defaultValues: { draft: start },
    reValidateMode: 'onSubmit',
  })
  const { field: draft } = useController({
    control,
    name: 'draft',
    rules: { validate: (value) => read(value).problems.length === 0 },
  })
  const form = useMemo(() => readDraft(field, draft.value, name, size), [field, draft.value, name, size])

  return {
    ...form,
    sent,
    showMore: () => setSize(size + FIELDS_AT_ONCE),
    submitCount: formState.submitCount,
    change(node, next) {
      const whole = node.put(next)
      draft.onChange(whole)
      if (draftKey) saveDraft(draftKey, whole)
    },
    submit: handleSubmit((values) => {
      const { root, value } = read(values.draft)
      setSent(root)
      onSubmit(value)
    }),
  }
}
