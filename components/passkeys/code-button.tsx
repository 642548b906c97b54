'use client'

import { type ReactElement, type ReactNode, useState } from 'react'
import { useAction } from '@/components/queries/api'
import {
  Button,
  Checkbox,
  Dialog,
  DialogActions,
  DialogDone,
  FieldError,
  RelativeTime,
  SecretBox,
} from '@/components/ui'
import { createPasskeyCode } from '@/lib/contract/passkeys'

type Props = { personId: string; label: string; description: ReactNode; offerLost?: boolean }

function CodeForm({ personId, offerLost }: Props): ReactElement {
  const [lost, setLost] = useState(false)
  const { mutate, data, error, isPending } = useAction(createPasskeyCode)
  if (data)
    return (
      <>
        <SecretBox name="code" secret={data.code} />
        <p className="mt-3 text-muted">
          It works once, and ends <RelativeTime time={data.expires_at} />.
        </p>
        <DialogDone />
      </>
    )
  return (
    <div className="space-y-3">
      {offerLost && (
        <Checkbox
          label="They lost a passkey"
          hint="Removes all of theirs now, and signs out the browsers that signed in with one."
          checked={lost}
          onChange={(event) => setLost(event.target.checked)}
        />
      )}
      <FieldError>{error?.message}</FieldError>
      <DialogActions>
        <Button
          variant={lost ? 'danger' : 'primary'}
          busy={isPending}
          onClick={() => mutate({ params: { id: personId }, body: { lost } })}
        >
          Make a code
        </Button>
      </DialogActions>
    </div>
  )
}

export function CodeButton(props: Props): ReactElement {
  const [open, setOpen] = useState(false)
  return (
    <>
      <Button onClick={() => setOpen(true)}>{props.label}</Button>
      <Dialog open={open} onClose={() => setOpen(false)} title={props.label} description={props.description}>
        <CodeForm {...props} />
      </Dialog>
    </>
  )
}
