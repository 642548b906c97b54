import type { ReactElement } from 'react'
import { LevelBadge, RiskBadge, ScopeList } from '@/components/shared'
import { Code, Fact, Facts, Notice, RevealedText } from '@/components/ui'
import type { Decision } from '@/lib/contract/gate'

const VERDICTS = {
  allow: { tone: 'success', title: 'It would go through' },
  pending: { tone: 'warning', title: 'It would ask a person' },
  deny: { tone: 'danger', title: 'It would be denied' },
} as const

export function Explanation({ decision }: { decision: Decision }): ReactElement {
  return (
    <div className="space-y-4 border-t p-4">
      <Notice {...VERDICTS[decision.decision]}>
        <span className="wrap-anywhere">
          <RevealedText text={decision.reason} />
        </span>
      </Notice>
      <Facts>
        <Fact label="Effects">
          <ScopeList explained scopes={decision.scopes} empty="No scope is needed" />
        </Fact>
        <Fact label="Risk">
          <RiskBadge risk={decision.risk_level} />
        </Fact>
        <Fact label="Agent’s level">
          <LevelBadge level={decision.level} />
        </Fact>
        <Fact label="Decided by">
          <Code>{decision.rule}</Code>
        </Fact>
      </Facts>
    </div>
  )
}
