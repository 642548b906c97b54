import { DAY_MS } from '../contract/common.ts'

/** Every time zone's day begins on a quarter of an hour. */
export const QUARTER_MS = 15 * 60_000

export interface Day {
  /** As 2027-01-31. */
  day: string
  start: Date
}

/** A time zone's name, or a fixed number of minutes ahead of UTC. */
export type Zone = string | number

/** Tells which day it is in the zone, counted from 1970. */
function calendarOf(timeZone: string): (time: number) => number {
  const format = new Intl.DateTimeFormat('en-US', { timeZone })
  return (time) => Date.parse(`${format.format(time)} UTC`) / DAY_MS
}

/** The first moment of a day. It is searched for, since a change of the clocks can skip midnight. */
function startOf(day: number, dayAt: (time: number) => number): number {
  let [before, within] = [((day - 1) * DAY_MS) / QUARTER_MS, ((day + 1) * DAY_MS) / QUARTER_MS]
  while (within - before > 1) {
    const middle = Math.floor((before + within) / 2)
    if (dayAt(middle * QUARTER_MS) < day) before = middle
    else within = middle
  }
  return within * QUARTER_MS
}

/** The last `count` days up to today, and then tomorrow, whose start is their end. */
export function lastDays(count: number, zone: Zone, now: Date): Day[] {
  const offsetMs = typeof zone === 'number' ? zone * 60_000 : 0
  const dayAt = calendarOf(typeof zone === 'number' ? 'UTC' : zone)
  const first = dayAt(now.getTime() + offsetMs) - count + 1
  return Array.from({ length: count + 1 }, (_, index) => ({
    day: new Date((first + index) * DAY_MS).toISOString().slice(0, 10),
    start: new Date(startOf(first + index, dayAt) - offsetMs),
  }))
}
