import { type BaseSyntheticEvent, useMemo, useState } from 'react'
import { useController, useForm } from 'react-hook-form'
import type { JsonSchema } from '@/lib/contract/common'
import { fieldTree } from '@/lib/forms/field-tree'
import { type FormNode, formProblems, readForm } from '@/lib/forms/read-form'
import { toDraft } from '@/lib/forms/to-draft'
import type { Draft } from '@/lib/forms/types'
import { loadDraft, saveDraft } from './draft-store'

type Options = {
  schema: JsonSchema
  initialValue?: unknown
  draftKey?: string
  label: string
  onSubmit: (value: unknown) => void
}

type DraftForm = {
  root: FormNode
  /** The form as it stood when it was last sent. */
  sent: FormNode | undefined
  submitCount: number
  change: (node: FormNode, draft: Draft) => void
  submit: (event?: BaseSyntheticEvent) => Promise<void>
}

/** The whole draft is one field of react-hook-form, whose paths could not tell the name `a.b` from `b` inside `a`. */
export function useDraft({ schema, initialValue, draftKey, label, onSubmit }: Options): DraftForm {
  // Callers often build the schema as they render, so it is known by its text.
  const schemaText = useMemo(() => JSON.stringify(schema), [schema])
  const field = useMemo(() => fieldTree(JSON.parse(schemaText)), [schemaText])
  const [start] = useState(
    () => (draftKey && loadDraft(draftKey)) || (initialValue === undefined ? null : toDraft(field, initialValue)),
  )
  const [sent, setSent] = useState<FormNode>()

  const name = field.kind === 'object' ? label : (field.title ?? label)
  const read = (draft: unknown): FormNode => readForm(field, (draft ?? undefined) as Draft | undefined, name)
  const { control, handleSubmit, formState } = useForm<{ draft: unknown }>({
    defaultValues: { draft: start },
    reValidateMode: 'onSubmit',
  })
  const { field: draft } = useController({
    control,
    name: 'draft',
    rules: { validate: (value) => formProblems(read(value)).length === 0 },
  })
  const root = useMemo(
    () => readForm(field, (draft.value ?? undefined) as Draft | undefined, name),
    [field, draft.value, name],
  )

  return {
    root,
    sent,
    submitCount: formState.submitCount,
    change(node, next) {
      const whole = node.put(next)
      draft.onChange(whole)
      if (draftKey) saveDraft(draftKey, whole)
    },
    submit: handleSubmit((values) => {
      const form = read(values.draft)
      setSent(form)
      onSubmit(form.value)
    }),
  }
}
