import { z } from 'zod'

const DATE = /(\d{4})-?(\d\d)-?(\d\d)/.source
const TIME = /(\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)?/.source
// A `+` that was not encoded in a query arrives as a space.
const ZONE = / ?(?:Z|UTC)| ?([-+ ])(\d\d)(?::?(\d\d))?/.source
const ISO_8601 = new RegExp(`^${DATE}(?:[T ]${TIME}(?:${ZONE})?)?$`, 'i')

function readTime(text: string, msIntoDay: number): Date | null {
  const [, year, month, day, hour, minute = '00', second = '00', fraction = '', sign, hours = '00', minutes = '00'] =
    ISO_8601.exec(text.trim()) ?? []
  const date = `${year}-${month}-${day}`
  // By itself, `Date` would take 30 February for a day in March.
  if (!z.iso.date().safeParse(date).success) return null
  const clock = `${hour ?? '00'}:${minute}:${second}.${fraction.padEnd(3, '0').slice(0, 3)}`
  const time = Date.parse(`${date}T${clock}${sign === '-' ? '-' : '+'}${hours}:${minutes}`)
  return Number.isNaN(time) ? null : new Date(time + (hour === undefined ? msIntoDay : 0))
}

/** A filter's time in ISO 8601, in UTC unless it names a zone. A day stands for the moment `msIntoDay` after its start. */
export const timeFilterSchema = (msIntoDay: number): z.ZodType<Date, string> =>
  z.string().transform((text, context) => {
    const time = readTime(text, msIntoDay)
    if (time && /^\s*(?:19|[2-8]\d)/.test(text)) return time
    context.addIssue(
      time ? 'Must be in the years 1900 to 8999.' : 'Must be a day (2026-01-31) or a time (2026-01-31T09:00:00Z).',
    )
    return z.NEVER
  })
