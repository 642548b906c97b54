import type { Command } from 'commander'
import { addInit } from './init.ts'
import { addServe } from './serve.ts'

/** Every command, in the order of the help. Each imports its heavy parts only when it runs. */
export const COMMANDS: ((program: Command) => void)[] = [
  // One line for each command.
  addServe,
  addInit,
]
