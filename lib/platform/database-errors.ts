/** Prisma's codes for a lost connection or a full pool, Postgres's for that, shutdown and start-up, and the socket's. */
const DOWN_CODES =
  /^(P100[128]|P1017|P2024|P2028|P2037|08\w{3}|53300|57P0[123]|ECONN\w+|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN)$/
/** `pg` and Prisma's raw queries give these failures no code of their own. */
const DOWN_MESSAGES =
  /Connection terminated|Query read timeout|not queryable|timeout exceeded when trying to connect|terminating connection|database system is|reach database server|Server has closed the connection|pool after calling end/

/** Whether `error` says that the database is out of reach, so that trying again later can help. */
export function isDatabaseDown(error: unknown): boolean {
  if (!(error instanceof Error)) return false
  return ('code' in error && DOWN_CODES.test(String(error.code))) || DOWN_MESSAGES.test(error.message)
}
