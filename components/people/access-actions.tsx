'use client'

import { type ReactElement, useState } from 'react'
import { useAction } from '@/components/queries/api'
import { takesRequests, useAgents, usePeople } from '@/components/queries/team'
import { ConfirmAction } from '@/components/shared/confirm-action'
import { useEditForm } from '@/components/shared/edit-form'
import {
  Button,
  Dialog,
  DialogForm,
  Field,
  NamedOptions,
  RevealedText,
  Select,
  toast,
  toastError,
} from '@/components/ui'
import { type Person, updatePerson } from '@/lib/contract/people'
import { ROLES, RoleField } from './roles'

type DialogProps = { person: Person; onClose: () => void }

type HandOverProps = { person: Person; heir: string; onChange: (heir: string) => void }

/** Who takes the agents of a person who can no longer own any. */
function HandOver({ person: { id, name }, heir, onChange }: HandOverProps): ReactElement | null {
  const agents = useAgents().data?.filter(({ owner_id }) => owner_id === id) ?? []
  const heirs = usePeople().data?.filter((other) => other.id !== id && takesRequests(other)) ?? []
  if (agents.length === 0) return null
  return (
    <>
      <p className="font-medium">They own {agents.length === 1 ? 'this agent' : `these ${agents.length} agents`}</p>
      <ul aria-label="Their agents" className="wrap-anywhere list-disc space-y-0.5 pl-5">
        {agents.map((agent) => (
          <li key={agent.id}>
            <RevealedText text={agent.name} />
          </li>
        ))}
      </ul>
      <Field
        label="Hand over to"
        hint={
          heir
            ? `The keys go on working. Rotate any that ${name} may have kept.`
            : 'The keys are refused until you hand each agent over, or undo this.'
        }
      >
        <Select value={heir} onChange={(event) => onChange(event.target.value)}>
          <option value="">Nobody: stop {agents.length === 1 ? 'it' : 'them'}</option>
          <NamedOptions of={heirs} />
        </Select>
      </Field>
    </>
  )
}

function RoleForm({ person, onClose }: DialogProps): ReactElement {
  const { id, role } = person
  const [heir, setHeir] = useState('')
  const { form, expected, submit, onError, conflict } = useEditForm({ role }, (saved) => ({
    Role: ROLES[saved.role].label,
  }))
  const losesAgents = form.watch('role') === 'auditor'
  const hand_agents_to = (losesAgents && heir) || undefined
  const update = useAction(updatePerson, { onSuccess: onClose, onError })
  return (
    <DialogForm
      form={form}
      label="Save role"
      busy={update.isPending}
      onSubmit={submit((values) => update.mutate({ params: { id }, body: { ...values, hand_agents_to, expected } }))}
      className="space-y-3"
    >
      <RoleField field={form.register('role')} />
      {losesAgents && <HandOver person={person} heir={heir} onChange={setHeir} />}
      {conflict}
    </DialogForm>
  )
}

function DeactivateDialog({ person, onClose }: DialogProps): ReactElement {
  const { id, name } = person
  const [heir, setHeir] = useState('')
  return (
    <ConfirmAction
      danger
      title={`Deactivate ${name}?`}
      confirmLabel="Deactivate"
      operation={updatePerson}
      input={{ params: { id }, body: { active: false, hand_agents_to: heir || undefined } }}
      onClose={onClose}
    >
      <p>
        They are signed out at once, and get no more notifications. Their tokens, their open invitations and the grants
        that they gave end for good, and requests that wait for them move on. Their history stays, and you can
        reactivate them later.
      </p>
      <HandOver person={person} heir={heir} onChange={setHeir} />
    </ConfirmAction>
  )
}

/** What only an admin can do to a person. */
export function AccessActions({ person }: { person: Person }): ReactElement {
  const [dialog, open] = useState<'role' | 'deactivate' | null>(null)
  const close = (): void => open(null)
  const update = useAction(updatePerson, { onSuccess: () => toast('Reactivated'), onError: toastError })
  const reactivate = (): void => update.mutate({ params: { id: person.id }, body: { active: true } })
  return (
    <>
      <Button onClick={() => open('role')}>Change role</Button>
      {person.active ? (
        <Button variant="danger-quiet" onClick={() => open('deactivate')}>
          Deactivate
        </Button>
      ) : (
        <Button busy={update.isPending} onClick={reactivate}>
          Reactivate
        </Button>
      )}
      <Dialog open={dialog === 'role'} onClose={close} title={`Change the role of ${person.name}`}>
        <RoleForm person={person} onClose={close} />
      </Dialog>
      {dialog === 'deactivate' && <DeactivateDialog person={person} onClose={close} />}
    </>
  )
}
