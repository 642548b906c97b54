/** Postgres's code. */
export const DISK_FULL = '53100'

const DOWN_CODES = new RegExp(
  `^(${[
    // Prisma: a lost connection, a timeout or a full pool.
    'P100[128]|P1017|P2024|P2028|P2037',
    // Postgres: a lost connection; no disk, memory or connection left; a statement cancelled, a shutdown or a start.
    '08\\w{3}|53\\w{3}|57\\w{3}',
    // Postgres: one of the server's timeouts, a standby that takes no writes, or a failing disk.
    '55P03|25P0[34]|25006|58030',
    // The socket.
    'E(CONN|HOST|NET)\\w+|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_\\w+|EADDRNOTAVAIL',
  ].join('|')})$`,
)
/** `pg` and Prisma's raw queries give these failures no code of their own. */
const DOWN_MESSAGES =
  /Connection terminated|Query read timeout|not queryable|timeout exceeded when trying to connect|terminating connection|database system is|reach database server|Server has closed the connection|pool after calling end/

/** The code that says why the database failed. Prisma keeps the driver's beneath its own. */
export function databaseCode(error: unknown): string | undefined {
  const { code, cause, meta } = Object(error)
  return (meta?.driverAdapterError?.cause ?? cause)?.originalCode ?? code
}

/** Whether `error` says that the database cannot serve for now, so that trying again later can help. */
export function isDatabaseDown(error: unknown): boolean {
  if (!(error instanceof Error)) return false
  const codes = [databaseCode(error), Object(error).code]
  return codes.some((code) => DOWN_CODES.test(String(code))) || DOWN_MESSAGES.test(error.message)
}
