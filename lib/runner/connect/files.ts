import { readFileSync, statSync } from 'node:fs'
import { CliError } from '../../server/host/cli-error.ts'

/** Gives a file's text to `use`, or null for no file. Whatever goes wrong is told under the file's name. */
export function withFile<T>(file: string, use: (text: string | null) => T): T {
  try {
    if (!statSync(file, { throwIfNoEntry: false })) return use(null)
    return use(new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file)))
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException
    const why =
      code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'is not UTF-8' : code ? `cannot be read (${code})` : message
    throw new CliError(`${file} ${why}. Nothing was changed. Mend the file, then run this again.`)
  }
}
