import type { ComponentProps, ReactElement, SyntheticEvent } from 'react'
import { Input } from './field'

/** Stands for a date that is half typed, which the browser reports as empty. It reads as a mistake. */
const INCOMPLETE = '?'
/** A picker holds no more than milliseconds. */
const BEYOND_MILLISECONDS = /(?<=\.\d{3})\d+$/

type Props = ComponentProps<'input'> & {
  type: 'date' | 'time' | 'datetime-local'
  text: string
  onText: (text: string) => void
}

/** The browser's own date or time picker. */
export function PickerInput({ text, onText, ...input }: Props): ReactElement {
  const value = text === INCOMPLETE ? '' : text.replace(BEYOND_MILLISECONDS, '')
  const report = ({ currentTarget }: SyntheticEvent<HTMLInputElement>): void =>
    onText(currentTarget.validity.badInput ? INCOMPLETE : currentTarget.value)
  // No change event comes while the value stays empty.
  const reportUnfinished = (event: SyntheticEvent<HTMLInputElement>): void => {
    if (value === '' && event.currentTarget.validity.badInput !== (text === INCOMPLETE)) report(event)
  }
  return <Input {...input} value={value} onChange={report} onKeyUp={reportUnfinished} onBlur={reportUnfinished} />
}
