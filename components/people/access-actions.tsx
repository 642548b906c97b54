'use client'

import { type ReactElement, useState } from 'react'
import { useForm } from 'react-hook-form'
import { ConfirmAction } from '@/components/shared/confirm-action'
import { Button, Dialog, DialogSubmit, toast, toastError } from '@/components/ui'
import { type Person, updatePerson } from '@/lib/contract/people'
import { showServerError, useAction } from '@/lib/queries/api'
import { RoleField } from './roles'

type DialogProps = { person: Person; onClose: () => void }

function RoleForm({ person: { id, role }, onClose }: DialogProps): ReactElement {
  const form = useForm({ defaultValues: { role } })
  const update = useAction(updatePerson, { onSuccess: onClose, onError: (error) => showServerError(form, error) })
  return (
    <form onSubmit={form.handleSubmit((body) => update.mutate({ params: { id }, body }))} className="space-y-3">
      <RoleField field={form.register('role')} />
      <DialogSubmit
        label="Save role"
        busy={update.isPending}
        error={form.formState.errors.root?.message}
        onCancel={onClose}
      />
    </form>
  )
}

function DeactivateDialog({ person: { id, name }, onClose }: DialogProps): ReactElement {
  return (
    <ConfirmAction
      danger
      title={`Deactivate ${name}?`}
      confirmLabel="Deactivate"
      operation={updatePerson}
      input={{ params: { id }, body: { active: false } }}
      onClose={onClose}
    >
      <p>
        They are signed out at once. Their tokens, their open invitations and the grants that they gave end for good,
        and requests that wait for them move on. Their history stays, and you can reactivate them later.
      </p>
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
