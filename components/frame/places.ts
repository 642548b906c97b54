import {
  Bot,
  Brain,
  ChartColumn,
  Inbox,
  KeyRound,
  type LucideIcon,
  Radio,
  ReceiptText,
  ScrollText,
  Settings,
  Users,
} from 'lucide-react'

export type Place = { href: string; label: string; icon: LucideIcon; keys: string }

export const INBOX: Place = { href: '/inbox', label: 'Inbox', icon: Inbox, keys: 'G I' }
export const SESSIONS: Place = { href: '/sessions', label: 'Sessions', icon: Radio, keys: 'G E' }

export const PLACE_GROUPS: { heading?: string; places: Place[] }[] = [
  { places: [SESSIONS, INBOX] },
  {
    heading: 'Authority',
    places: [
      { href: '/grants', label: 'Grants', icon: KeyRound, keys: 'G G' },
      { href: '/receipts', label: 'Receipts', icon: ReceiptText, keys: 'G R' },
      { href: '/audit', label: 'Audit', icon: ScrollText, keys: 'G U' },
    ],
  },
  {
    heading: 'Team',
    places: [
      { href: '/agents', label: 'Agents', icon: Bot, keys: 'G A' },
      { href: '/people', label: 'People', icon: Users, keys: 'G P' },
      { href: '/memory', label: 'Memory', icon: Brain, keys: 'G M' },
      { href: '/insights', label: 'Insights', icon: ChartColumn, keys: 'G N' },
      { href: '/settings', label: 'Settings', icon: Settings, keys: 'G S' },
    ],
  },
]

export const PLACES = PLACE_GROUPS.flatMap((group) => group.places)

export const SETTINGS_TABS = [
  { href: '/settings/account', label: 'Account' },
  { href: '/settings/notifications', label: 'Notifications' },
  { href: '/settings/channels', label: 'Channels' },
  { href: '/settings/rules', label: 'Rules' },
  { href: '/settings/keys', label: 'Keys' },
]

export function placeOf(pathname: string): Place | undefined {
  return pathname.startsWith('/requests/') ? INBOX : PLACES.find((place) => pathname.startsWith(place.href))
}
