'use client'

import type { ReactElement } from 'react'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useAction } from '@/components/queries/api'
import { ScopeList, ScopesField } from '@/components/shared'
import { useEditForm, type Words } from '@/components/shared/edit-form'
import { Button, CodeBlock, FieldError, Section } from '@/components/ui'
import { type Person, type Profile, putProfile, type Topics } from '@/lib/contract/people'
import { describePerson } from '@/lib/core/prompt/people'
import { TopicFields, TopicList } from './topics'

const profileOf = ({ capabilities, information, authority }: Profile): Profile => ({
  capabilities,
  information,
  authority,
})

const topicWords = (topics: Topics): string[] =>
  topics.map(({ topic, description }) => (description ? `${topic} (${description})` : topic))

const describe = ({ capabilities, information, authority }: Profile): Words => ({
  'The list of capabilities': topicWords(capabilities),
  Information: topicWords(information),
  Authority: authority,
})

export function ProfileEditor({ person, editable }: { person: Person; editable: boolean }): ReactElement {
  const canAdminister = useCanAdminister()
  const edit = useEditForm(profileOf(person), describe)
  const { form, changes, isDirty } = edit
  const { errors } = form.formState
  const save = useAction(putProfile, {
    onSuccess: (saved) => edit.onSaved(profileOf(saved), 'Profile saved'),
    onError: edit.onError,
  })
  const expected = { ...edit.expected, authority: canAdminister ? edit.expected.authority : undefined }
  const submit = edit.submit(() => save.mutate({ params: { id: person.id }, body: { ...changes, expected } }))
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
          {canAdminister ? (
            <ScopesField form={form} name="authority" label="Scope to add" hideLabel />
          ) : (
            <ScopeList explained scopes={person.authority} empty="Nothing." />
          )}
        </Section>
        {edit.conflict}
        <FieldError>{errors.root?.message}</FieldError>
        {editable && (
          <div className="flex flex-wrap items-center gap-2">
            <Button type="submit" variant="primary" busy={save.isPending}>
              Save profile
            </Button>
            {isDirty && !edit.conflict && <Button onClick={edit.discard}>Discard changes</Button>}
          </div>
        )}
      </form>
      <Preview person={{ ...person, ...changes }} unsaved={isDirty} />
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
