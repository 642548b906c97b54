import { sealEvents } from '../services/audit/seal.ts'
import { settleOverdue } from '../services/requests/expire.ts'
import { endIdleSessions } from '../services/sessions/end.ts'
import type { Job } from './scheduler.ts'

export const JOBS: Job[] = [
  // One line for each job.
  { name: 'settle overdue requests', everyMs: 500, run: settleOverdue },
  { name: 'end idle sessions', everyMs: 60_000, run: endIdleSessions },
  { name: 'seal the audit trail', everyMs: 1000, run: sealEvents },
]
