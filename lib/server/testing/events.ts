import { z } from 'zod'
import { EVENT_DATA, type EventContent } from '../../contract/events.ts'

/** What is wrong with each event whose `data` does not fit its type. Nothing checks this in production. */
export const misfits = (events: EventContent[]): string[] =>
  events.flatMap(({ type, data }) => {
    const { error } = EVENT_DATA[type].safeParse(data)
    return error ? `${type}: ${z.prettifyError(error)}` : []
  })
