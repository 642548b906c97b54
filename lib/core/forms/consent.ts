import type { Field } from './types.ts'

/** Whether a field can only be agreed to. Such a field is never filled in for the person, whatever its default. */
export function isConsent(field: Field): boolean {
  if (field.kind === 'const') return field.needsTick === true
  if (field.kind === 'multi-choice') return field.minItems >= field.options.length
  if (field.kind !== 'choice') return false
  if (field.yesNo) return field.fits(false) === false
  return field.options.length === 1 || field.options.every(({ value }) => value === true || value === null)
}
