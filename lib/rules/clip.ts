/** At most `max` UTF-16 units, never ending in half a character, which Postgres would refuse. */
export const clip = (text: string, max: number): string => text.slice(0, max).replace(/\p{Surrogate}$/u, '')
