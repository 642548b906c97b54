import { realPath } from './facts/real-path.ts'

/** `bin/beckon.js` of the package that is running. */
export const ownCommand = (): string => realPath(process.argv[1] ?? '')
