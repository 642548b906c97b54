import { toLocalInput } from '@/components/shared/local-time'

/** A day and a time of it, in the browser's zone. With no time, the day counts to its end. */
export type Until = { day: string; time: string }

const END_OF_DAY = '23:59:59'

export function toUntil(instant: string): Until {
  const [day = '', time = ''] = toLocalInput(instant).split('T')
  return { day, time: time === END_OF_DAY ? '' : time.slice(0, 5) }
}

export function toInstant({ day, time }: Until): string {
  return new Date(`${day}T${time || END_OF_DAY}`).toISOString()
}
