import { say } from '../json-schema/wording.ts'
import type { DraftOf, MomentStyle, Picker, Reading } from './types.ts'

type MomentField = MomentStyle & { format: 'date-time' | 'time' }

const LOCAL = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::(\d\d)(?:\.(\d+))?)?$/i
const ZONE = /(Z|[+-]\d\d:\d\d)$/i

const pad = (n: number): string => String(n).padStart(2, '0')

export function offsetText(minutes: number): string {
  if (minutes === 0) return 'Z'
  return `${minutes < 0 ? '-' : '+'}${pad(Math.floor(Math.abs(minutes) / 60))}:${pad(Math.abs(minutes) % 60)}`
}

/** `Date` rolls the 30th of February over into March, so a real time is one that comes back as it went in. */
function isReal(wallClock: string): boolean {
  const date = new Date(`${wallClock}Z`)
  return !Number.isNaN(date.getTime()) && date.toISOString().startsWith(wallClock)
}

const PICKERS: Record<Picker, { complete: (text: string) => string; problem: string }> = {
  date: { complete: (text) => `${text}T00:00`, problem: say.format('date') },
  time: { complete: (text) => `2000-01-01T${text}`, problem: 'Must be a time, such as 09:30.' },
  'datetime-local': { complete: (text) => text, problem: 'Must be a date and time, such as 2030-01-31T09:30.' },
}

/** What a picker with no zone holds, sent as it is written. */
export function readDate(picker: Picker, text: string): Reading {
  if (text === '') return {}
  const { complete, problem } = PICKERS[picker]
  const [, day, clock, seconds = '00'] = LOCAL.exec(complete(text)) ?? []
  return day && isReal(`${day}T${clock}:${seconds}`) ? { value: text } : { problem }
}

/** The offset of the person's own zone at that wall-clock time, or undefined in the hour that the clocks skip. */
function ownOffset(wallClock: string): string | undefined {
  const date = new Date(wallClock)
  const exists = `${pad(date.getHours())}:${pad(date.getMinutes())}` === wallClock.slice(11, 16)
  return exists ? offsetText(-Math.round(date.getTimezoneOffset())) : undefined
}

/** A wall-clock time and a zone as RFC 3339. A time with no date takes the offset that the person's zone has today. */
export function readMoment(field: MomentField, { local, zone, exact }: DraftOf<'moment'>): Reading {
  if (exact !== undefined) return { value: exact }
  if (local === '') return {}
  const dated = field.format === 'time' ? `${new Date().toISOString().slice(0, 10)}T${local}` : local
  const [, day, clock, seconds = '00', digits = ''] = LOCAL.exec(dated) ?? []
  const wallClock = `${day}T${clock}:${seconds}`
  if (!day || !isReal(wallClock)) return { problem: say.format(field.format) }
  const offset = zone ?? ownOffset(wallClock)
  if (!offset) return { problem: 'The clocks skip this time in your zone. Choose another time or zone.' }

  const fraction = field.fractionDigits
    ? digits.padEnd(field.fractionDigits, '0').slice(0, field.fractionDigits)
    : digits
  const [time, suffix] = field.utcOnly
    ? [new Date(wallClock + offset).toISOString().slice(0, 19), 'Z']
    : [wallClock, offset]
  return { value: `${field.format === 'time' ? time.slice(11) : time}${fraction && `.${fraction}`}${suffix}` }
}

/** An RFC 3339 value as a draft, or undefined when it is none. */
export function momentDraft(field: MomentField, value: string): DraftOf<'moment'> | undefined {
  const zone = ZONE.exec(value)?.[0].toUpperCase()
  if (!zone || (zone !== 'Z' && !/^.([01]\d|2[0-3]):[0-5]\d$/.test(zone))) return undefined
  const draft = { kind: 'moment', local: value.slice(0, -zone.length).toUpperCase(), zone } as const
  return readMoment(field, draft).value === undefined ? undefined : { ...draft, exact: value }
}
