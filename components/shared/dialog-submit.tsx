import type { ReactElement } from 'react'
import { Button, DialogActions, FieldError } from '@/components/ui'

type DialogSubmitProps = { label: string; busy: boolean; error: string | undefined; onCancel: () => void }

/** The end of a form in a dialog: the error that belongs to no field, Cancel, and the submit button. */
export function DialogSubmit({ label, busy, error, onCancel }: DialogSubmitProps): ReactElement {
  return (
    <div className="col-span-full">
      <FieldError>{error}</FieldError>
      <DialogActions>
        <Button onClick={onCancel}>Cancel</Button>
        <Button type="submit" variant="primary" busy={busy}>
          {label}
        </Button>
      </DialogActions>
    </div>
  )
}
