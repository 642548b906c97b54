import { fileURLToPath } from 'node:url'

/** This file is two folders below the package's root both as source and when bundled into dist/cli. */
const packageFile = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url))

export const MIGRATIONS_DIR = packageFile('prisma/migrations')
export const DASHBOARD_DIR = packageFile('dist/dashboard')
export const EMPTY_DATABASE = packageFile('dist/database/empty.tar.gz')
export const CHECK_WORKER = packageFile('dist/worker/check.cjs')
