import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** Where Beckon keeps a person's sign-in and, by default, its data. */
export const beckonHome = (env: NodeJS.ProcessEnv = process.env): string =>
  resolve(env.BECKON_HOME || join(homedir(), '.beckon'))
