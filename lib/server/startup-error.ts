/** A reason not to start that the operator can mend. It is printed as one line, without a stack. */
export class StartupError extends Error {
  override readonly name: string = 'StartupError'
}
