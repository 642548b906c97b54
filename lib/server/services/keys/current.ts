import { generateSigningKey, type SigningKey } from '../../../core/proof/signature.ts'
import type { Db } from '../../db/database.ts'

/** The key to sign with, made at first need. It is read each time, so every process sees a rotation at once. */
export async function currentKey(db: Db, now: Date): Promise<SigningKey> {
  const key = await db.signingKey.findFirst({ orderBy: { generation: 'desc' } })
  // Only the keys that have been replaced lack their private half.
  if (key) return { kid: key.kid, x: key.publicKey, d: key.privateKey as string }
  const { kid, x, d } = await generateSigningKey()
  // Of several that race here, one inserts and the others wait for it and read its key.
  await db.signingKey.createMany({
    data: { generation: 1, kid, publicKey: x, privateKey: d, createdAt: now },
    skipDuplicates: true,
  })
  return currentKey(db, now)
}
