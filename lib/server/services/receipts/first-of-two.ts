import { Prisma } from '../../db/prisma/client.ts'

/** The requests that two people approved, with this person first. Receipts and events are filed under the second. */
export const approvedFirstBy = (personId: string): Prisma.Sql => Prisma.sql`
  SELECT DISTINCT g.request_id FROM audit_events a JOIN grants g ON g.request_id = a.request_id
  WHERE a.person_id = ${personId} AND a.type = 'request.approval_added'
    AND jsonb_array_length(g.signers) > 1 AND g.signers #>> '{0,person,id}' = ${personId}`
