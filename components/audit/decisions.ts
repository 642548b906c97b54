import type { Tone } from '@/components/ui'
import type { EventDecision } from '@/lib/contract/audit'

export const DECISIONS: Record<EventDecision, { of: 'Call' | 'Request'; label: string; tone: Tone }> = {
  allow: { of: 'Call', label: 'Allowed', tone: 'neutral' },
  deny: { of: 'Call', label: 'Denied', tone: 'danger' },
  pending: { of: 'Call', label: 'Held', tone: 'warning' },
  approved: { of: 'Request', label: 'Approved', tone: 'success' },
  denied: { of: 'Request', label: 'Denied', tone: 'danger' },
  answered: { of: 'Request', label: 'Answered', tone: 'accent' },
  expired: { of: 'Request', label: 'Expired', tone: 'warning' },
  cancelled: { of: 'Request', label: 'Cancelled', tone: 'neutral' },
}
