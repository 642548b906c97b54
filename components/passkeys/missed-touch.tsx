'use client'

import { type ReactElement, useSyncExternalStore } from 'react'
import { missedTouch } from '@/components/queries/passkey'
import { Button } from '@/components/ui/button'
import { Dialog, DialogActions } from '@/components/ui/dialog'

/** Closing the browser's prompt never approves, so going on unsigned is a choice of its own. */
export function MissedTouch(): ReactElement | null {
  const missed = useSyncExternalStore(
    missedTouch.subscribe,
    () => missedTouch.current,
    () => null,
  )
  if (!missed) return null
  const { required, choose } = missed
  return (
    <Dialog
      open
      title="Your passkey did not sign"
      description={`The prompt was closed, or this device has none of your passkeys. Nothing has been done.${required ? ' This takes a passkey.' : ''}`}
      onClose={() => choose('cancel')}
    >
      <DialogActions>
        <Button onClick={() => choose('cancel')}>Cancel</Button>
        {!required && <Button onClick={() => choose('unsigned')}>Allow without signing</Button>}
        <Button variant="primary" onClick={() => choose('again')}>
          Try again
        </Button>
      </DialogActions>
    </Dialog>
  )
}
