import { readFileSync } from 'node:fs'
import { InvalidArgumentError } from 'commander'
import { parseJson } from '../contract/json.ts'

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value]

/** JSON, or `@FILE` for a file that holds it. It comes wrapped, because commander turns a parsed null into "". */
export function toJson(text: string): { json: unknown } {
  try {
    return {
      json: parseJson(text.startsWith('@') ? readFileSync(text.slice(1), 'utf8').replace(/^\uFEFF/, '') : text),
    }
  } catch (error) {
    throw new InvalidArgumentError(`Give JSON, or @FILE for a file of JSON. ${(error as Error).message}.`)
  }
}

export function toCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.')
  return Number(text)
}
