import { clsx } from 'clsx'
import {
  Ban,
  CircleCheck,
  CircleX,
  ClipboardList,
  Clock,
  Flag,
  Gauge,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
  ShieldAlert,
  ShieldCheck,
  ShieldQuestion,
} from 'lucide-react'
import type { ReactElement } from 'react'
import type { BeckonRequest, Kind, Status } from '@/lib/contract/requests'

const PENDING: Record<Kind, LucideIcon> = {
  question: MessageCircleQuestion,
  consent: ShieldQuestion,
  call: ShieldQuestion,
  confirmation: ShieldCheck,
  summary: ListChecks,
  restore: Gauge,
  plan: ClipboardList,
  turn: Flag,
}

export const SETTLED_ICONS: Record<Exclude<Status, 'pending'>, LucideIcon> = {
  answered: CircleCheck,
  approved: CircleCheck,
  denied: CircleX,
  expired: Clock,
  cancelled: Ban,
}

function lookOf({ status, kind, risk_level }: BeckonRequest): [LucideIcon, string] {
  if (status === 'answered' || status === 'approved') return [SETTLED_ICONS[status], 'text-success']
  if (status !== 'pending') return [SETTLED_ICONS[status], 'text-muted']
  if (risk_level === 'high') return [ShieldAlert, 'text-danger']
  return [PENDING[kind], kind === 'question' || kind === 'plan' ? 'text-accent-ink' : 'text-muted']
}

export function RequestIcon({ request, className }: { request: BeckonRequest; className?: string }): ReactElement {
  const [Icon, colour] = lookOf(request)
  return <Icon aria-hidden className={clsx('size-4 shrink-0', colour, className)} />
}
