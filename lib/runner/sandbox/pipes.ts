import { spawnSync } from 'node:child_process'
import { closeSync, constants, openSync } from 'node:fs'
import { Socket } from 'node:net'
import { attempt } from '../facts/real-path.ts'

// Named pipes, which cross a sandbox's walls wherever a folder does.

export const makePipes = (...files: string[]): boolean =>
  spawnSync('mkfifo', files, { env: { ...process.env, PATH: '/usr/bin:/bin:/run/current-system/sw/bin' } }).status === 0

/** Null while nobody reads the pipe. */
export const openToWrite = (file: string): number | null =>
  attempt(() => openSync(file, constants.O_WRONLY | constants.O_NONBLOCK))

export function hasReader(file: string): boolean {
  const fd = openToWrite(file)
  if (fd !== null) closeSync(fd)
  return fd !== null
}

export const reading = (file: string, mode = constants.O_RDONLY): Socket =>
  new Socket({ fd: openSync(file, mode | constants.O_NONBLOCK), readable: true, writable: false })
