export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** The start of text from a tool, which can hold any bytes and must not make Beckon refuse what it is sent with. */
export const storable = (text: string, maxLength: number): string =>
  text.slice(0, maxLength).replace(/[\0\p{Surrogate}]/gu, '\uFFFD')
