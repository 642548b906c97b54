'use client'

import { Plus, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { type UseFormReturn, useFieldArray } from 'react-hook-form'
import { Button, Fact, Facts, Field, FieldError, IconButton, Input, Section, Textarea } from '@/components/ui'
import type { Profile, Topics } from '@/lib/contract/people'

const PARTS = {
  capabilities: {
    title: 'Capabilities',
    description: 'Judgement that this person is better at than an agent.',
    noun: 'Capability',
    add: 'Add a capability',
    example: { topic: 'design', description: 'Judges wording and layout' },
  },
  information: {
    title: 'Information',
    description: 'What only this person knows. A question with one of these topics comes to them.',
    noun: 'Information',
    add: 'Add information',
    example: { topic: 'billing', description: 'Knows the pricing history' },
  },
}

type Part = keyof typeof PARTS

export function TopicList({ part, topics }: { part: Part; topics: Topics }): ReactElement {
  return (
    <Section title={PARTS[part].title} description={PARTS[part].description}>
      {topics.length === 0 ? (
        <p className="text-muted">None yet.</p>
      ) : (
        <Facts>
          {topics.map(({ topic, description }) => (
            <Fact key={`${topic}\n${description}`} label={topic}>
              {description}
            </Fact>
          ))}
        </Facts>
      )}
    </Section>
  )
}

export function TopicFields({ part, form }: { part: Part; form: UseFormReturn<Profile> }): ReactElement {
  const { title, description, noun, add, example } = PARTS[part]
  const { fields, append, remove } = useFieldArray({ control: form.control, name: part })
  const errors = form.formState.errors[part]
  return (
    <Section title={title} description={description}>
      {fields.map(({ id }, index) => (
        <div key={id} className="flex items-start gap-1">
          <div className="grid min-w-0 flex-1 gap-2 sm:grid-cols-[1fr_2fr]">
            <Field hideLabel label={`${noun} ${index + 1}: topic`} error={errors?.[index]?.topic?.message}>
              <Input placeholder={`Topic, such as ${example.topic}`} {...form.register(`${part}.${index}.topic`)} />
            </Field>
            <Field hideLabel label={`${noun} ${index + 1}: description`} error={errors?.[index]?.description?.message}>
              <Textarea
                className="min-h-8! py-1.25! touch:min-h-11! touch:py-2!"
                rows={1}
                placeholder={example.description}
                {...form.register(`${part}.${index}.description`)}
              />
            </Field>
          </div>
          <IconButton icon={X} label={`Remove ${noun.toLowerCase()} ${index + 1}`} onClick={() => remove(index)} />
        </div>
      ))}
      <FieldError>{errors?.message}</FieldError>
      <Button size="sm" icon={Plus} className="self-start" onClick={() => append({ topic: '', description: '' })}>
        {add}
      </Button>
    </Section>
  )
}
