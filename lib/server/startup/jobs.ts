import { settleOverdue } from '../services/asking/expire.ts'
import { sealEvents } from '../services/audit/seal.ts'
import { dispatchDeliveries } from '../services/deliveries/dispatch.ts'
import { pruneDeliveries } from '../services/deliveries/list.ts'
import { tallyHistory } from '../services/insights/tallies.ts'
import { signalLapses } from '../services/lapses.ts'
import { endAbsences } from '../services/people/away.ts'
import { forgetBrowsersOfExpiredTokens } from '../services/people/browsers.ts'
import { escalateUnanswered } from '../services/requests/escalate.ts'
import { endIdleSessions } from '../services/sessions/end.ts'
import type { Job } from './scheduler.ts'

export const JOBS: Job[] = [
  { name: 'settle overdue requests', everyMs: 500, run: settleOverdue },
  { name: 'end idle sessions', everyMs: 60_000, run: endIdleSessions },
  { name: 'seal the audit trail', everyMs: 1000, run: sealEvents },
  { name: 'end absences', everyMs: 500, run: endAbsences },
  { name: 'escalate unanswered requests', everyMs: 1000, run: escalateUnanswered },
  { name: 'signal what has lapsed', everyMs: 1000, run: signalLapses },
  { name: 'send messages', everyMs: 250, run: dispatchDeliveries },
  { name: 'end push for expired tokens', everyMs: 1000, run: forgetBrowsersOfExpiredTokens },
  { name: 'tally history', everyMs: 5000, run: tallyHistory },
  { name: 'prune deliveries', everyMs: 3_600_000, run: pruneDeliveries },
]
