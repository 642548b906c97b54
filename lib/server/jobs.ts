import { sealEvents } from '../services/audit/seal.ts'
import type { Job } from './scheduler.ts'

export const JOBS: Job[] = [
  // One line for each job.
  { name: 'seal the audit trail', everyMs: 1000, run: sealEvents },
]
