import pino, { type DestinationStream, type Logger } from 'pino'

/** Keys and tokens, the password in a URL, and the query of one, where links carry their tokens. */
const SECRETS =
  /\bbk_[a-z]+_\w{16,}|(?<=:\/\/[^\s/:@"]{0,200}:)[^\s/@"]+(?=@)|(?<=[?&#](?:token|key|secret|password)=)[^\s&"\\]+/gi

/** Only what explains a failure: a driver's error also carries the query's values and its connection's settings. */
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return String(error)
  const { name, message, stack, cause } = error
  return {
    type: name,
    message,
    code: 'code' in error ? error.code : undefined,
    stack,
    cause: cause instanceof Error ? cause.message : undefined,
  }
}

/** A log that cannot be written, as on a full disk, must not end the process. */
const standardError = (): DestinationStream => pino.destination(2).on('error', () => {})

/** JSON lines, by default on standard error, which leaves standard output to what a command prints. */
export function createLog(level: string, destination: DestinationStream = standardError()): Logger {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError },
      hooks: { streamWrite: (line) => line.replace(SECRETS, '[hidden]') },
    },
    destination,
  )
}
