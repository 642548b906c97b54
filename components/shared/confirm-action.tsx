'use client'

import { type ReactElement, useState } from 'react'
import { useAction } from '@/components/queries/api'
import { ConfirmDialog, type ConfirmProps } from '@/components/ui'
import type { Operation } from '@/lib/contract/operation'
import type { ActionProps } from './action-button'

type Props<O extends Operation> = ConfirmProps & ActionProps<O>

/** Asks before a change, and closes once the server has made it. Mount it to ask, so that no earlier refusal lingers. */
export function ConfirmAction<O extends Operation>({ operation, input, onDone, ...dialog }: Props<O>): ReactElement {
  const { mutate, isPending, error } = useAction(operation, {
    onSuccess: (output) => {
      dialog.onClose()
      onDone?.(output)
    },
  })
  return <ConfirmDialog {...dialog} busy={isPending} error={error?.message} onConfirm={() => mutate(input)} />
}

type ButtonProps<O extends Operation> = Omit<Props<O>, 'onClose'> & { button: (ask: () => void) => ReactElement }

/** A button that asks before its change. */
export function ConfirmButton<O extends Operation>({ button, ...action }: ButtonProps<O>): ReactElement {
  const [asking, setAsking] = useState(false)
  return (
    <>
      {button(() => setAsking(true))}
      {asking && <ConfirmAction {...action} onClose={() => setAsking(false)} />}
    </>
  )
}
