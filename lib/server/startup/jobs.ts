import { settleOverdue } from '../services/asking/expire.ts'
import { sealEvents } from '../services/audit/seal.ts'
import { indexEvents } from '../services/audit/search.ts'
import { forgetExpiredBrowsers } from '../services/channels/change.ts'
import { dispatchDeliveries } from '../services/deliveries/dispatch.ts'
import { pruneDeliveries } from '../services/deliveries/list.ts'
import { applyRetention } from '../services/erasure/retention.ts'
import { EXPIRING, signalExpiries } from '../services/expiries.ts'
import { tallyHistory } from '../services/insights/tallies.ts'
import { endAbsences } from '../services/people/away.ts'
import { escalateUnanswered } from '../services/requests/reroute.ts'
import { endIdleSessions } from '../services/sessions/end.ts'
import { pruneWords } from '../services/sessions/entries.ts'
import { connectToSlack } from '../services/slack/connection.ts'
import { updateSlackMessages } from '../services/slack/messages.ts'
import type { Job } from './scheduler.ts'

export const JOBS: Job[] = [
  { name: 'settle overdue requests', pauseMs: 500, wakesOn: ['request'], run: settleOverdue },
  { name: 'end idle sessions', pauseMs: 60_000, run: endIdleSessions },
  { name: 'seal the audit trail', pauseMs: 1000, wakesOn: ['audit'], run: sealEvents },
  { name: 'index the audit trail', pauseMs: 5000, wakesOn: ['audit'], run: indexEvents },
  { name: 'end absences', pauseMs: 500, wakesOn: ['person'], run: endAbsences },
  { name: 'escalate unanswered requests', pauseMs: 1000, wakesOn: ['request', 'team'], run: escalateUnanswered },
  { name: 'signal expiries', pauseMs: 1000, wakesOn: EXPIRING, run: signalExpiries },
  { name: 'send messages', pauseMs: 250, wakesOn: ['delivery', 'channel'], run: dispatchDeliveries },
  { name: 'connect to Slack', pauseMs: 250, wakesOn: ['channel'], run: connectToSlack },
  { name: 'update Slack messages', pauseMs: 500, wakesOn: ['request', 'channel'], run: updateSlackMessages },
  { name: 'end push for expired access', pauseMs: 1000, wakesOn: ['channel'], run: forgetExpiredBrowsers },
  { name: 'tally history', pauseMs: 5000, wakesOn: ['request', 'call'], run: tallyHistory },
  { name: 'prune sessions’ words', pauseMs: 3_600_000, run: pruneWords },
  { name: 'erase what is past retention', pauseMs: 1000, wakesOn: ['team'], run: applyRetention },
  { name: 'prune deliveries', pauseMs: 3_600_000, run: pruneDeliveries },
]
