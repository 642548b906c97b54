import type { Metadata } from 'next'
import type { ReactElement } from 'react'
import { TeamRequirement } from '@/components/passkeys/team-requirement'
import { PhoneNotice } from '@/components/phones/phone-notice'
import { CapsSection } from '@/components/rules/caps-section'
import { ExplainSection } from '@/components/rules/explain-section'
import { PauseSection } from '@/components/rules/pause-section'
import { PolicyFileSection } from '@/components/rules/policy-file-section'
import { RetentionSection } from '@/components/rules/retention-section'
import { TeamSection } from '@/components/rules/team-section'
import { ToolRulesSection } from '@/components/rules/tool-rules-section'

export const metadata: Metadata = { title: 'Rules' }

export default function RulesPage(): ReactElement {
  return (
    <>
      <PhoneNotice />
      <ToolRulesSection />
      <ExplainSection />
      <TeamSection />
      <TeamRequirement />
      <CapsSection />
      <PolicyFileSection />
      <RetentionSection />
      <PauseSection />
    </>
  )
}
