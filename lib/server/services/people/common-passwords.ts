// A module of its own, to be loaded late: in the bundle, a late import of the CommonJS package has no named exports.
import { dictionary } from '@zxcvbn-ts/language-common'

export const COMMON_PASSWORDS: readonly string[] = dictionary['passwords-common']
