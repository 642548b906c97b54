import { invalidField } from '../../contract/errors.ts'

/** A place in a list that is ordered by time, and by id within one millisecond. */
export interface Position {
  at: Date
  id: string
}

export const toCursor = ({ at, id }: Position): string => `${at.getTime()}.${id}`

export function fromCursor(cursor: string | undefined): Position | undefined {
  if (cursor === undefined) return undefined
  const [, time, id] = /^(\d{1,13})\.(.+)$/.exec(cursor) ?? []
  if (!id) throw invalidField('cursor', 'Must be the `next_cursor` of an earlier page.')
  return { at: new Date(Number(time)), id }
}
