'use client'

import type { ComponentProps, ReactElement } from 'react'
import { useAction } from '@/components/queries/api'
import { Button, toastError } from '@/components/ui'
import type { Input, Operation, Output } from '@/lib/contract/operation'

export type ActionProps<O extends Operation> = { operation: O; input: Input<O>; onDone?: (output: Output<O>) => void }

/** A button that makes a change without asking, and shows a refusal as a toast. */
export function ActionButton<O extends Operation>(props: ActionProps<O> & ComponentProps<typeof Button>): ReactElement {
  const { operation, input, onDone, ...button } = props
  const { mutate, isPending } = useAction(operation, { onSuccess: onDone, onError: toastError })
  return <Button {...button} busy={isPending} onClick={() => mutate(input)} />
}
