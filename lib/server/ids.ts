import { v7 } from 'uuid'

/** Ids sort by time of creation, so an id is also a page cursor. */
export const newId = (prefix: string): string => `${prefix}_${v7().replaceAll('-', '')}`

/** Whether `text` has the form of an id. That of a delivery has the end of its channel's added. */
export const isId = (text: string): boolean => /^[a-z]{3}_[\da-f]{32}(?:[\da-f]{8})?$/.test(text)
