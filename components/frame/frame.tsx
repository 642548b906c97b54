'use client'

import { Menu } from 'lucide-react'
import Link from 'next/link'
import { useRouter } from 'next/navigation'
import { type ReactElement, type ReactNode, useEffect, useState } from 'react'
import { hasCode, useMe, useMeQuery } from '@/components/queries/api'
import { useLiveUpdates } from '@/components/queries/live'
import { useRequestCounts } from '@/components/queries/requests'
import { forgetOldDrafts, keepDraftsFor } from '@/components/shared/drafts'
import { buttonClass, Dialog, ErrorState, IconButton, Logo, Skeleton } from '@/components/ui'
import { AccountPanel, useSignOut } from './account-panel'
import { Banners, LostSinceContext } from './banners'
import { Navigation, type Overlay, TopLinks } from './navigation'
import { Palette } from './palette'
import { INBOX, PLACES, SETTINGS_TABS } from './places'
import { ShortcutSheet } from './shortcut-sheet'
import { useCommands, useShortcutListener } from './shortcuts'
import { setTheme, THEMES } from './theme'

/** Everything around a signed-in page. The page is drawn once it is known who is looking. */
export function Frame({ children }: { children: ReactNode }): ReactElement {
  const { data, error, refetch } = useMeQuery()
  useEffect(forgetOldDrafts, [])
  if (data) {
    keepDraftsFor(data.id)
    // Another person may sign in from another tab. Nothing that the first one entered stays on the page.
    return <SignedInFrame key={data.id}>{children}</SignedInFrame>
  }
  return (
    <main className="pt-[20dvh]">
      <h1 className="sr-only">Beckon</h1>
      {error && !hasCode(error, 'unauthenticated') ? (
        <ErrorState error={error} onRetry={refetch} />
      ) : (
        <div className="mx-auto max-w-sm">
          <Skeleton />
        </div>
      )}
    </main>
  )
}

function useFrameCommands(open: (overlay: Overlay) => void): void {
  const router = useRouter()
  const signOut = useSignOut()
  useShortcutListener()
  useCommands([
    ...PLACES.map(({ href, label, keys }) => ({ group: 'Go to', label, keys: [keys], run: () => router.push(href) })),
    ...SETTINGS_TABS.map(({ href, label }) => ({ group: 'Settings', label, run: () => router.push(href) })),
    ...THEMES.map((theme) => ({ group: 'General', label: `Use the ${theme} theme`, run: () => setTheme(theme) })),
    { group: 'General', label: 'Show keyboard shortcuts', keys: ['?'], run: () => open('shortcuts') },
    { group: 'General', label: 'Sign out', run: signOut },
    { label: 'Command palette', keys: ['Mod+K'], run: () => open('palette') },
  ])
}

/** Next writes the page's title again after each navigation, so the count is put back whenever the head changes. */
function useTabTitle(waiting: number): void {
  useEffect(() => {
    function write(): void {
      const name = document.title.replace(/^\(\d+\) /, '')
      const title = waiting > 0 && name ? `(${waiting}) ${name}` : name
      if (document.title !== title) document.title = title
    }
    write()
    const observer = new MutationObserver(write)
    observer.observe(document.head, { subtree: true, childList: true, characterData: true })
    return () => observer.disconnect()
  }, [waiting])
}

function SignedInFrame({ children }: { children: ReactNode }): ReactElement {
  const me = useMe()
  const lostSince = useLiveUpdates()
  const waiting = useRequestCounts()?.mine ?? 0
  const [overlay, open] = useState<Overlay | null>(null)
  const close = (): void => open(null)
  useFrameCommands(open)
  useTabTitle(waiting)
  return (
    // Pages scroll as documents do. One marked `data-panes` fills the window instead, and scrolls its panes itself.
    <div className="flex min-h-dvh flex-col has-data-panes:h-dvh md:flex-row">
      <header className="flex shrink-0 wide:w-55 justify-between px-2 md:sticky md:top-0 md:h-dvh md:w-14 md:flex-col md:overflow-y-auto md:py-2 print:hidden">
        <a href="#main" className={`${buttonClass()} fixed -top-20 left-2 z-50 focus:top-2`}>
          Skip to the content
        </a>
        <Link
          href={INBOX.href}
          className="flex h-12 shrink-0 items-center gap-2 px-2 font-semibold tracking-tight md:mb-1 md:h-10"
        >
          <Logo />
          <span className="max-wide:sr-only">Beckon</span>
        </Link>
        <div className="flex flex-1 items-center md:hidden">
          <TopLinks waiting={waiting} />
          <IconButton icon={Menu} label="Menu" onClick={() => open('menu')} />
        </div>
        <div className="hidden flex-1 md:flex *:min-w-0">
          <Navigation waiting={waiting} open={open} />
        </div>
      </header>
      <main
        id="main"
        tabIndex={-1}
        className="flex min-h-0 min-w-0 flex-1 flex-col border-t bg-surface md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-card print:m-0 print:border-0 print:shadow-none"
      >
        <LostSinceContext value={lostSince}>
          <Banners />
          {children}
        </LostSinceContext>
      </main>
      <Dialog open={overlay === 'menu'} onClose={close} title="Menu">
        <Navigation waiting={waiting} open={open} />
      </Dialog>
      <Dialog open={overlay === 'palette'} onClose={close} title="Command palette" bare wide>
        <Palette onClose={close} />
      </Dialog>
      <Dialog open={overlay === 'shortcuts'} onClose={close} title="Keyboard shortcuts" wide>
        <ShortcutSheet />
      </Dialog>
      <Dialog open={overlay === 'account'} onClose={close} title={me.name} description={`${me.email} · ${me.role}`}>
        <AccountPanel />
      </Dialog>
    </div>
  )
}
