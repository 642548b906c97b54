'use client'

import { QueryClientProvider } from '@tanstack/react-query'
import { type ReactElement, type ReactNode, useState } from 'react'
import { Toaster } from '@/components/ui/toast'
import { createQueryClient } from '@/lib/queries/api'

export function Providers({ children }: { children: ReactNode }): ReactElement {
  const [client] = useState(createQueryClient)
  return (
    <QueryClientProvider client={client}>
      {children}
      <Toaster />
    </QueryClientProvider>
  )
}
