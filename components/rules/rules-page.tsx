import type { ReactElement } from 'react'
import { ExplainSection } from './explain-section'
import { PauseSection } from './pause-section'
import { TeamSection } from './team-section'
import { ToolRulesSection } from './tool-rules-section'

export function RulesPage(): ReactElement {
  return (
    <>
      <ToolRulesSection />
      <ExplainSection />
      <TeamSection />
      <PauseSection />
    </>
  )
}
