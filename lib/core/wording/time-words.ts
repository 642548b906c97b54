/** "45 s", "4 min", "3 h", "2 days". */
export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000))
  if (seconds < 60) return `${seconds} s`
  const minutes = Math.round(seconds / 60)
  if (minutes < 60) return `${minutes} min`
  const hours = Math.round(minutes / 60)
  return hours < 48 ? `${hours} h` : `${Math.round(hours / 24)} days`
}

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' })

const ZONED = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' })

/** With the time zone, for what is read in another place, as a printed receipt is. */
export const formatZonedTime = (time: string): string => ZONED.format(new Date(time))

export function formatDateTime(time: string | number | Date): string {
  return DATE_TIME.format(new Date(time))
}
