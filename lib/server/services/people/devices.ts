import { createHmac, randomUUID } from 'node:crypto'
import { hashSecret } from '../../secrets.ts'

// A mark is signed with the salted hash of the password, so it needs no storage and ends when the password changes.

const sign = (passwordHash: string, deviceId: string): string =>
  `${deviceId}.${createHmac('sha256', passwordHash).update(deviceId).digest('hex')}`

/** Proof, for a device to keep, that it once gave the right password. */
export const markDevice = (passwordHash: string): string => sign(passwordHash, randomUUID())

/** Hashes are compared, so that the time taken says nothing of the signature. */
export const isMarked = (passwordHash: string, mark: string): boolean =>
  hashSecret(mark) === hashSecret(sign(passwordHash, mark.split('.')[0] ?? ''))
