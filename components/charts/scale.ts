/** The top of an axis: the least of 2, 4, 6, 8 or 10 times a power of ten that holds `max`, so its half is whole. */
export function axisTop(max: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(max, 1)))
  return Math.max(1, Math.ceil(max / power / 2)) * 2 * power
}

export const percent = (share: number): string => `${(share * 100).toFixed(3)}%`
