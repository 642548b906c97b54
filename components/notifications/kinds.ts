import { Bell, type LucideIcon, Mail, MessageSquare, Smartphone, Webhook } from 'lucide-react'
import type { ChannelKind } from '@/lib/contract/channels'

export const KINDS: Record<ChannelKind, { label: string; icon: LucideIcon }> = {
  slack: { label: 'Slack', icon: MessageSquare },
  email: { label: 'Email', icon: Mail },
  ntfy: { label: 'ntfy', icon: Bell },
  webhook: { label: 'Webhook', icon: Webhook },
  push: { label: 'Push', icon: Smartphone },
}
