import { v7 } from 'uuid'

/** Ids sort by time of creation, so an id is also a page cursor. */
export const newId = (prefix: string): string => `${prefix}_${v7().replaceAll('-', '')}`
