import { hashPassword } from 'better-auth/crypto'
import { invalidField } from '../../../contract/errors.ts'

/** The list leaves out repeats and runs, which are as easy to guess. */
const REPEATED = /^(.{1,4})\1+$/su
const RUNS = ['01234567890', 'abcdefghijklmnopqrstuvwxyz', 'qwertyuiop', 'asdfghjkl']
const isRun = (text: string): boolean => RUNS.some((run) => `${run} ${[...run].reverse().join('')}`.includes(text))

/** Refuses a password that would be among a stranger's first guesses, whatever its case and final punctuation. */
export async function hashNewPassword(password: string, email: string): Promise<string> {
  const { COMMON_PASSWORDS } = await import('./common-passwords.ts')
  const folded = password.normalize('NFKC').toLowerCase().trim()
  const isCommon = (text: string): boolean =>
    COMMON_PASSWORDS.includes(text) || REPEATED.test(text) || isRun(text) || text === email
  if (isCommon(folded) || isCommon(folded.replace(/[!?.*#@$]{1,3}$/, '')))
    throw invalidField('password', 'This password is too common or too easy to guess. Try a few unrelated words.')
  return hashPassword(password)
}
