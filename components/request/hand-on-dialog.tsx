'use client'

import { type ReactElement, useState } from 'react'
import { useAction } from '@/components/queries/api'
import { takesRequests, usePeople } from '@/components/queries/team'
import { Button, Dialog, Field, FieldError, QueryState, Textarea } from '@/components/ui'
import type { Person } from '@/lib/contract/people'
import { assignRequest } from '@/lib/contract/request-operations'
import type { BeckonRequest } from '@/lib/contract/requests'
import { authorityCovers } from '@/lib/core/scopes/scopes'
import { useCardDraft } from './draft'
import type { MoveProps } from './snooze-dialog'

/** A hint only: a stand-in may hold more than their profile says, and the server has the last word. */
function suitability(person: Person, { scopes, topic }: BeckonRequest): string {
  if (person.away) return 'Away'
  if (scopes.length > 0)
    return scopes.every((scope) => authorityCovers(person.authority, scope))
      ? 'Has the authority'
      : 'Lacks the authority'
  const knows = [...person.capabilities, ...person.information].some(
    (each) => each.topic.toLowerCase() === topic?.toLowerCase(),
  )
  return knows ? 'Knows this topic' : person.email
}

export function HandOnDialog({ request, onClose, onMoved }: MoveProps): ReactElement {
  const people = usePeople()
  const [{ note }] = useCardDraft(request.id)
  const [comment, setComment] = useState(note)
  const { mutate, error, isPending } = useAction(assignRequest, {
    onSuccess: (moved, { body }) => onMoved(moved, `Handed to ${people.data?.find(({ id }) => id === body.to)?.name}`),
  })
  const canTake = (person: Person): boolean => takesRequests(person) && `${request.assignee_ids}` !== person.id
  return (
    <Dialog open onClose={onClose} title="Hand on" description="It moves to their inbox, with the same deadline.">
      <div className="flex flex-col gap-2">
        <Field label="Note for them" hint="The agent does not see it.">
          <Textarea rows={2} maxLength={4000} value={comment} onChange={({ target }) => setComment(target.value)} />
        </Field>
        <FieldError>{error?.message}</FieldError>
        <QueryState query={people}>
          {(items) =>
            items.some(canTake) ? (
              items.filter(canTake).map((person) => (
                <Button
                  key={person.id}
                  onClick={() => isPending || mutate({ params: { id: request.id }, body: { to: person.id, comment } })}
                  className="justify-between!"
                >
                  <span className="truncate">{person.name}</span>
                  <span className="truncate font-normal text-muted">{suitability(person, request)}</span>
                </Button>
              ))
            ) : (
              <p>Nobody else can take it yet. An admin can invite people on the People page.</p>
            )
          }
        </QueryState>
      </div>
    </Dialog>
  )
}
