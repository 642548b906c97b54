'use client'

import { clsx } from 'clsx'
import { X } from 'lucide-react'
import {
  type ComponentProps,
  createContext,
  type ReactElement,
  type ReactNode,
  use,
  useId,
  useLayoutEffect,
  useRef,
} from 'react'
import { type FieldValues, FormProvider, type UseFormReturn } from 'react-hook-form'
import { Button, IconButton } from './button'
import { FieldError } from './field'

type DialogProps = {
  open: boolean
  onClose: () => void
  title: string
  description?: ReactNode
  wide?: boolean
  /** No heading or padding: the title is only the accessible name. */
  bare?: boolean
  children?: ReactNode
}

const CloseContext = createContext(() => {})

/** A modal on the native element. Its children mount on opening, so a form inside starts afresh each time. */
export function Dialog({ open, ...rest }: DialogProps): ReactElement | null {
  return open ? <OpenDialog {...rest} /> : null
}

function OpenDialog({ onClose, title, description, wide, bare, children }: Omit<DialogProps, 'open'>): ReactElement {
  const ref = useRef<HTMLDialogElement>(null)
  const descriptionId = useId()
  // Closing before the element is removed is what returns the focus to the opener.
  useLayoutEffect(() => {
    const dialog = ref.current
    dialog?.showModal()
    return () => dialog?.close()
  }, [])
  return (
    <dialog
      ref={ref}
      aria-label={title}
      aria-describedby={description ? descriptionId : undefined}
      closedby={bare ? 'any' : 'closerequest'}
      onClose={(event) => event.target === event.currentTarget && !event.currentTarget.open && onClose()}
      className={clsx(
        'mx-auto mt-[7dvh] max-h-[88dvh] w-[calc(100%-1.5rem)] animate-enter whitespace-normal rounded-xl border bg-raised text-left font-normal text-ink text-sm shadow-pop backdrop:bg-scrim',
        wide ? 'max-w-2xl' : 'max-w-md',
        !bare && 'p-5',
      )}
    >
      {bare ? (
        children
      ) : (
        <div className="relative">
          <h2 className="pr-10 font-semibold text-base">{title}</h2>
          <div id={descriptionId} className="mt-1 text-muted empty:hidden">
            {description}
          </div>
          <div className="mt-4">
            <CloseContext value={onClose}>{children}</CloseContext>
          </div>
          {/* Last in the order, so that opening puts the focus on the first field. */}
          <IconButton icon={X} label="Close" onClick={onClose} className="absolute -top-1 -right-1 touch:-top-3" />
        </div>
      )}
    </dialog>
  )
}

export function DialogActions({ children }: { children: ReactNode }): ReactElement {
  return <div className="mt-5 flex flex-wrap justify-end gap-2 touch:gap-3">{children}</div>
}

type DialogFormProps<Values extends FieldValues> = ComponentProps<'form'> & {
  form: UseFormReturn<Values>
  label: string
  busy: boolean
}

/** A form in a dialog. It ends with the error that belongs to no field, Cancel, and the submit button. */
export function DialogForm<Values extends FieldValues>(props: DialogFormProps<Values>): ReactElement {
  const { form, label, busy, children, ...rest } = props
  return (
    <form noValidate className="flex flex-col gap-4" {...rest}>
      <FormProvider {...form}>{children}</FormProvider>
      <div className="col-span-full">
        <FieldError>{form.formState.errors.root?.message}</FieldError>
        <DialogActions>
          <Button onClick={use(CloseContext)}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy}>
            {label}
          </Button>
        </DialogActions>
      </div>
    </form>
  )
}

/** The end of a dialog whose form has given way to its result. It takes the focus that the form had. */
export function DialogDone(): ReactElement {
  return (
    <DialogActions>
      <Button variant="primary" autoFocus onClick={use(CloseContext)}>
        Done
      </Button>
    </DialogActions>
  )
}

export type ConfirmProps = Omit<DialogProps, 'open' | 'bare'> & { confirmLabel: string; danger?: boolean }

/** Stays open after `onConfirm`: close it once the server has agreed, or pass `error`. */
export function ConfirmDialog(
  props: ConfirmProps & { onConfirm: () => void; busy: boolean; error: string | undefined },
): ReactElement {
  const { confirmLabel, onConfirm, danger, busy, error, children, ...dialog } = props
  return (
    <OpenDialog {...dialog}>
      <div className="space-y-3">
        {children}
        <FieldError>{error}</FieldError>
      </div>
      <DialogActions>
        <Button onClick={dialog.onClose}>Cancel</Button>
        <Button variant={danger ? 'danger' : 'primary'} busy={busy} onClick={onConfirm}>
          {confirmLabel}
        </Button>
      </DialogActions>
    </OpenDialog>
  )
}
