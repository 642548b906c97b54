import { flushSync } from 'react-dom'

const ENTRY = ':is(input, textarea, select):enabled'

export function focusInside(element: Element | null | undefined): void {
  if (!element) return
  const control = element.querySelector<HTMLElement>(ENTRY) ?? element.querySelector<HTMLElement>('button:enabled')
  control?.focus()
}

/** Makes a change that takes away the pressed button or adds a field, and puts the focus where the work goes on. */
export function changeThenFocus(change: () => void, find: () => Element | null | undefined): void {
  flushSync(change)
  focusInside(find())
}
