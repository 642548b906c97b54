export const EXIT = { failed: 1, usage: 2, refused: 3, unreachable: 4 } as const

/** A failure that the person at the terminal can mend. Its message names the cause and the mend. */
export class CliError extends Error {
  override readonly name: string = 'CliError'
  readonly exitCode: number

  constructor(message: string, exitCode: number = EXIT.failed) {
    super(message)
    this.exitCode = exitCode
  }
}
