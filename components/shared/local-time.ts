/** A time as a `datetime-local` control holds it; its first ten characters suit a `date` one. Empty if it is no time. */
export function toLocalInput(time: string | undefined): string {
  // A bare day is shown as that day, whatever the reader's zone.
  if (!time?.includes('T')) return time ?? ''
  const date = new Date(time)
  if (Number.isNaN(date.getTime())) return ''
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19)
}

/** The instant of a local time; empty for none, and for a year that is still being typed. */
export function fromLocalInput(local: string): string {
  return /^[2-8]\d{3}-/.test(local) ? new Date(local).toISOString() : ''
}
