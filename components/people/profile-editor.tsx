'use client'

import { type ReactElement, useEffect, useEffectEvent } from 'react'
import { Controller, useForm } from 'react-hook-form'
import { ScopeList, ScopesInput } from '@/components/shared'
import { Button, CodeBlock, Field, FieldError, Section, toast } from '@/components/ui'
import { type Person, type Profile, putProfile } from '@/lib/contract/people'
import { showServerError, useAction, useMe } from '@/lib/queries/api'
import { describePerson } from '@/lib/rules/prompt/people'
import { TopicFields, TopicList } from './topics'

const profileOf = ({ capabilities, information, authority }: Profile): Profile => ({
  capabilities,
  information,
  authority,
})

/** Only what was edited is sent, so that saving a topic cannot put back authority that an admin just took away. */
function editedParts(values: Profile, loaded: Partial<Record<keyof Profile, unknown>> = {}): Partial<Profile> {
  return Object.fromEntries(
    Object.entries(values).filter(
      ([part, value]) => JSON.stringify(value) !== JSON.stringify(loaded[part as keyof Profile]),
    ),
  )
}

export function ProfileEditor({ person, editable }: { person: Person; editable: boolean }): ReactElement {
  const { isAdmin } = useMe()
  const form = useForm<Profile>({ defaultValues: profileOf(person) })
  const { errors, isDirty, defaultValues } = form.formState
  const save = useAction(putProfile, {
    onSuccess: (saved) => {
      form.reset(profileOf(saved))
      toast('Profile saved')
    },
    onError: (error) => showServerError(form, error),
  })
  const follow = useEffectEvent((latest: Person) => {
    if (!isDirty && Object.keys(editedParts(profileOf(latest), defaultValues)).length > 0) form.reset(profileOf(latest))
  })
  useEffect(() => follow(person), [person])
  const submit = form.handleSubmit((values) =>
    save.mutate({ params: { id: person.id }, body: editedParts(values, defaultValues) }),
  )
  return (
    <div className="grid items-start gap-8 lg:grid-cols-[3fr_2fr]">
      <form noValidate onSubmit={submit} className="flex min-w-0 flex-col gap-7">
        {(['capabilities', 'information'] as const).map((part) =>
          editable ? (
            <TopicFields key={part} part={part} form={form} />
          ) : (
            <TopicList key={part} part={part} topics={person[part]} />
          ),
        )}
        <Section title="Authority" description="What this person may approve. Only an admin changes it.">
          {isAdmin ? (
            <Field hideLabel label="Scope to add" error={errors.authority?.message}>
              <Controller control={form.control} name="authority" render={({ field }) => <ScopesInput {...field} />} />
            </Field>
          ) : (
            <ScopeList explained scopes={person.authority} empty="Nothing." />
          )}
        </Section>
        <FieldError>{errors.root?.message}</FieldError>
        {editable && (
          <div className="flex flex-wrap items-center gap-2">
            <Button type="submit" variant="primary" busy={save.isPending}>
              Save profile
            </Button>
            {isDirty && <Button onClick={() => form.reset(profileOf(person))}>Discard changes</Button>}
          </div>
        )}
      </form>
      <Preview person={{ ...person, ...editedParts(form.watch(), defaultValues) }} unsaved={isDirty} />
    </div>
  )
}

function Preview({ person, unsaved }: { person: Person; unsaved: boolean }): ReactElement {
  return (
    <aside aria-label="Preview" className="min-w-0 lg:sticky lg:top-8">
      <Section
        title="What agents are told"
        description={
          unsaved ? 'Not saved yet: agents still get the earlier text.' : 'This is in every agent’s context.'
        }
      >
        <CodeBlock code={describePerson(person)} label="Copy the text" />
      </Section>
    </aside>
  )
}
