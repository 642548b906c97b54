import { verifyPassword } from 'better-auth/crypto'
import type { Db } from '../../db/database.ts'
import type { Person as PersonRow } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import type { Tx } from '../transaction.ts'
import { forgetAttempts } from './attempts.ts'

/** What better-auth calls an account that has a password. */
const PROVIDER = 'credential'

/** Well-formed, so that an unknown address takes as long to refuse as a wrong password. */
const NOBODYS_HASH = `${'0'.repeat(32)}:${'0'.repeat(128)}`

export async function findPasswordHash(db: Db, email: string): Promise<string | null> {
  const account = await db.account.findFirst({ where: { providerId: PROVIDER, person: { email } } })
  return account?.password ?? null
}

export const passwordMatches = (hash: string | null, password: string): Promise<boolean> =>
  verifyPassword({ hash: hash ?? NOBODYS_HASH, password })

export async function setPassword(tx: Tx, person: PersonRow, hash: string): Promise<void> {
  const key = { userId: person.id, providerId: PROVIDER }
  await tx.db.account.upsert({
    where: { userId_providerId: key },
    create: { id: newId('acc'), ...key, accountId: person.id, password: hash },
    update: { password: hash },
  })
  await forgetAttempts(tx.db, person.email)
}
