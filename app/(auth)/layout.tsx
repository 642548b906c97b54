import type { ReactElement, ReactNode } from 'react'
import { Logo } from '@/components/ui'

export default function AuthLayout({ children }: { children: ReactNode }): ReactElement {
  return (
    <main className="mx-auto flex w-full max-w-md flex-col gap-6 px-4 pt-[10dvh] pb-10">
      <p className="flex items-center justify-center gap-2.5 font-semibold text-lg tracking-tight">
        <Logo className="size-8" />
        Beckon
      </p>
      {children}
    </main>
  )
}
