import { stringifyJson } from '../contract/json.ts'

/** `JSON.stringify` leaves these as they are, and a terminal would act on them. */
const TERMINAL_CONTROLS = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g

/** One line of JSON, for `--json`. */
export function printJson(value: unknown): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  console.log(stringifyJson(value).replace(TERMINAL_CONTROLS, escaped))
}
