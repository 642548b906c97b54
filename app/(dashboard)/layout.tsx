import type { ReactElement, ReactNode } from 'react'
import { Frame } from '@/components/frame/frame'

export default function DashboardLayout({ children }: { children: ReactNode }): ReactElement {
  return <Frame>{children}</Frame>
}
