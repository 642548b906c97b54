import type { ReactElement, ReactNode } from 'react'
import { SETTINGS_TABS } from '@/components/frame/places'
import { Page, PageHeader, Tabs } from '@/components/ui'

/** Supplies the column, the heading and the tabs, so a settings page is just its `Section`s. */
export default function SettingsLayout({ children }: { children: ReactNode }): ReactElement {
  return (
    <Page narrow>
      <PageHeader title="Settings" />
      <Tabs label="Settings" tabs={SETTINGS_TABS} />
      {children}
    </Page>
  )
}
