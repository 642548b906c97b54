import { readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join } from 'node:path'

const MAX_HOPS = 40

/** Null when the file system refuses. */
export function attempt<T>(read: () => T): T | null {
  try {
    return read()
  } catch {
    return null
  }
}

/** Where a path leads, even when it, or the target of its link, does not exist yet. */
export function realPath(path: string, hops = 0): string {
  const whole = attempt(() => realpathSync.native(path))
  if (whole !== null || dirname(path) === path) return whole ?? path
  const folder = realPath(dirname(path), hops)
  const place = join(folder, basename(path))
  const target = hops < MAX_HOPS ? attempt(() => readlinkSync(place)) : null
  return target === null ? place : realPath(isAbsolute(target) ? target : `${folder}/${target}`, hops + 1)
}

/** A folder, and each one above it. */
export const withAncestors = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))]
