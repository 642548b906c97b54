import { Eye, OctagonAlert, Shield, TriangleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { Badge } from '@/components/ui'
import type { Risk } from '@/lib/contract/common'

const LOOKS = {
  none: { label: 'No risk', tone: 'neutral', icon: Eye },
  low: { label: 'Low risk', tone: 'neutral', icon: Shield },
  medium: { label: 'Medium risk', tone: 'neutral', icon: TriangleAlert },
  high: { label: 'High risk', tone: 'danger', icon: OctagonAlert },
} as const

export function RiskBadge({ risk }: { risk: Risk }): ReactElement {
  const { label, ...look } = LOOKS[risk]
  return <Badge {...look}>{label}</Badge>
}
