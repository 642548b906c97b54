import type { Metadata, Viewport } from 'next'
import { cookies } from 'next/headers'
import type { ReactElement, ReactNode } from 'react'
import { Providers } from '@/components/frame/providers'
import { THEME_COOKIE, toTheme } from '@/components/frame/theme'
import './globals.css'

// Each response has its own script nonce, so no page can be rendered ahead of time.
export const dynamic = 'force-dynamic'

export const metadata: Metadata = {
  title: { default: 'Beckon', template: '%s · Beckon' },
  description: 'The inbox through which AI agents call a human as a tool.',
  manifest: '/manifest.webmanifest',
  robots: { index: false },
}

export const viewport: Viewport = {
  viewportFit: 'cover',
  // Keeps the action bar above the on-screen keyboard.
  interactiveWidget: 'resizes-content',
  themeColor: [
    { media: '(prefers-color-scheme: light)', color: '#f6f6f8' },
    { media: '(prefers-color-scheme: dark)', color: '#0d0e11' },
  ],
}

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactElement> {
  const theme = toTheme((await cookies()).get(THEME_COOKIE)?.value)
  return (
    <html lang="en" data-theme={theme}>
      <body>
        <Providers>{children}</Providers>
      </body>
    </html>
  )
}
