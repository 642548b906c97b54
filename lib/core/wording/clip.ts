/** At most `max` UTF-16 units, never ending in half a character, which Postgres would refuse. */
export const clip = (text: string, max: number): string => text.slice(0, max).replace(/\p{Surrogate}$/u, '')

/** The start of text from a tool, which can hold any bytes and must not make Beckon refuse what it is sent with. */
export const storable = (text: string, maxLength: number): string =>
  text.slice(0, maxLength).replace(/[\0\p{Surrogate}]/gu, '\uFFFD')

/** At most `max` long, ending in "…" if anything was cut. */
export const shorten = (text: string, max: number): string => (text.length <= max ? text : `${clip(text, max - 1)}…`)
