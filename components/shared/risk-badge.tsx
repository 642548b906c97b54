import { Eye, OctagonAlert, Shield, TriangleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { Badge } from '@/components/ui'
import type { Risk } from '@/lib/contract/common'
import { RISK_LABELS } from '@/lib/core/wording/card-words'

const LOOKS = {
  none: { tone: 'neutral', icon: Eye },
  low: { tone: 'neutral', icon: Shield },
  medium: { tone: 'neutral', icon: TriangleAlert },
  high: { tone: 'danger', icon: OctagonAlert },
} as const

export function RiskBadge({ risk }: { risk: Risk }): ReactElement {
  return <Badge {...LOOKS[risk]}>{RISK_LABELS[risk]}</Badge>
}
