'use client'

import { Smartphone } from 'lucide-react'
import type { ReactNode } from 'react'
import { Notice } from '@/components/ui'
import { useThisPhone } from './use-phones'

/** Tells an admin why a page of the team's settings has no buttons here. */
export function PhoneNotice(): ReactNode {
  if (!useThisPhone()) return null
  return <Notice icon={Smartphone}>A paired phone cannot change these. Use a browser where you have signed in.</Notice>
}
