'use client'

import { QueryClientProvider } from '@tanstack/react-query'
import { type ReactElement, type ReactNode, useState } from 'react'
import { MissedTouch } from '@/components/passkeys/missed-touch'
import { createQueryClient } from '@/components/queries/api'
import { Toaster } from '@/components/ui/toast'

export function Providers({ children }: { children: ReactNode }): ReactElement {
  const [client] = useState(createQueryClient)
  return (
    <QueryClientProvider client={client}>
      {children}
      <MissedTouch />
      <Toaster />
    </QueryClientProvider>
  )
}
