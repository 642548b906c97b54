'use client'

import { clsx } from 'clsx'
import { MessageSquarePlus } from 'lucide-react'
import { type ReactElement, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { useCommands } from '@/components/frame/shortcuts'
import { Button, FieldError, IconButton, Notice, Textarea } from '@/components/ui'
import type { BeckonRequest } from '@/lib/contract/requests'
import { hasChanged } from './aim'
import { CardFooter, HEADING_ID } from './card-parts'
import { tellAim, useAim } from './use-aim'
import type { Decision } from './use-decision'

/** Matches the styles' `touch` variant. With no `D` key there, the first press of the no opens the note. */
const TOUCH = '(pointer: coarse) or (width < 48rem)'

type Props = {
  request: BeckonRequest
  decision: Decision
  /** The yes: what its button says, and why this person cannot give it, if they cannot. */
  label: string
  obstacle: string | undefined
  /** The no, where it is neither Deny nor Decline. Its first press asks for a note. */
  refusal?: string
  /** The yes waits, because what it would allow is not on the card yet. */
  waiting?: boolean
  onSubmit: () => void
  /** Where `A` goes, if not to the button. */
  focusAnswer?: () => void
}

/** The fixed bar. `Mod+Enter` submits whichever choice carries its hint: the yes, or after `D` the no. */
export function DecisionBar(props: Props): ReactElement {
  const { request, decision, label, obstacle, waiting, onSubmit, focusAnswer } = props
  const { draft, change, ready, sending, error, deny } = decision
  const changed = useAim(hasChanged)
  const note = useRef<HTMLTextAreaElement>(null)
  const yes = useRef<HTMLButtonElement>(null)
  const no = useRef<HTMLButtonElement>(null)
  const [noting, setNoting] = useState(false)
  const refusal = props.refusal ?? (request.dimension === 'authority' ? 'Deny' : 'Decline')
  const { denying } = draft
  const showNote = noting || denying || draft.note !== ''

  const submit = (): unknown => !ready || obstacle || onSubmit()
  const submitChoice = (): void => void (denying || document.activeElement === no.current ? deny() : submit())
  const pressNo = (): void => (showNote || !(props.refusal || matchMedia(TOUCH).matches) ? deny() : writeNote(true))
  function reread(): void {
    tellAim({ type: 'reread' })
    document.getElementById(HEADING_ID)?.focus()
  }
  function writeNote(toDeny: boolean): void {
    flushSync(() => {
      setNoting(true)
      change({ denying: toDeny })
    })
    note.current?.focus()
  }
  function chooseYes(): void {
    change({ denying: false })
    if (focusAnswer) focusAnswer()
    else yes.current?.focus()
  }
  // The choice stays as it is, so that leaving the field cannot turn the next submit into a yes.
  function leaveField(): boolean {
    if (!document.activeElement?.matches('article :is(input, textarea, select)')) return false
    setNoting(false)
    document.getElementById(HEADING_ID)?.focus()
    return true
  }
  useCommands([
    { group: 'Request', label: focusAnswer ? 'Write the answer' : `Focus “${label}”`, keys: ['A'], run: chooseYes },
    { group: 'Request', label: `${refusal} with a note`, keys: ['D'], run: () => writeNote(true) },
    { group: 'Request', label: 'Add a note', keys: ['N'], run: () => writeNote(denying) },
    { label: 'Submit the choice shown', keys: ['Mod+Enter'], run: submitChoice },
    { label: 'Leave the field', keys: ['Escape'], run: leaveField },
  ])

  return (
    <CardFooter>
      {changed && (
        <Notice
          role="alert"
          tone="warning"
          action={
            <Button size="sm" onClick={reread}>
              I have read it again
            </Button>
          }
        >
          This request changed while you were deciding.
        </Notice>
      )}
      {obstacle && <p className="text-muted">{obstacle}</p>}
      <FieldError>{error}</FieldError>
      {showNote && (
        <Textarea
          ref={note}
          aria-label="Note to the agent"
          placeholder={
            denying ? 'Tell the agent why, or what to do instead (optional)' : 'A note to the agent (optional)'
          }
          maxLength={4000}
          value={draft.note}
          onChange={(event) => change({ note: event.target.value })}
          className="max-h-32!"
        />
      )}
      <div className="flex flex-wrap items-center justify-end gap-2 touch:gap-3">
        {!showNote && (
          // Takes what room the choices leave, and spells its name out only where that fits.
          <span className="@container flex basis-7 touch:basis-11 sm:grow">
            <IconButton
              icon={MessageSquarePlus}
              label="Add a note"
              onClick={() => writeNote(false)}
              className="@min-[9rem]:hidden"
            />
            <Button
              variant="ghost"
              icon={MessageSquarePlus}
              keys="N"
              onClick={() => writeNote(false)}
              className="-ml-3 @max-[9rem]:hidden max-w-none"
            >
              Add a note
            </Button>
          </span>
        )}
        <Button
          ref={no}
          variant={denying ? 'danger' : 'secondary'}
          keys={denying ? 'Mod+Enter' : 'D'}
          busy={sending === 'no'}
          aria-disabled={!ready}
          onClick={pressNo}
          className={clsx('max-sm:grow', changed && 'opacity-50')}
        >
          {refusal}
        </Button>
        <Button
          ref={yes}
          variant={denying ? 'secondary' : 'primary'}
          keys={denying ? 'A' : 'Mod+Enter'}
          busy={sending === 'yes'}
          disabled={obstacle !== undefined}
          aria-disabled={!ready || waiting}
          onClick={submit}
          className={clsx('max-sm:shrink max-sm:grow-2 max-sm:basis-28', (changed || waiting) && 'opacity-50')}
        >
          {label}
        </Button>
      </div>
    </CardFooter>
  )
}
