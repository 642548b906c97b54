import type { ReactElement } from 'react'
import { useList, useOperation } from '@/components/queries/api'
import { WHOLE_LIST } from '@/components/queries/team'
import { LevelBadge, RiskBadge, ScopeList } from '@/components/shared'
import { ErrorState, Fact, Facts, Notice, RevealedText } from '@/components/ui'
import { explainAgentCall } from '@/lib/contract/gate'
import type { Input } from '@/lib/contract/operation'
import { listToolRules } from '@/lib/contract/team'
import { describeRule } from '@/lib/core/wording/rule-words'

const VERDICTS = {
  allow: { tone: 'success', title: 'It would go through' },
  pending: { tone: 'warning', title: 'It would ask a person' },
  deny: { tone: 'danger', title: 'It would be denied' },
} as const

/** The verdict on one call, which follows each change of a rule, a grant or the level. */
export function Explanation({ input }: { input: Input<typeof explainAgentCall> }): ReactElement | null {
  const { data: decision, error, refetch } = useOperation(explainAgentCall, input)
  const rule = useList(listToolRules, WHOLE_LIST).data?.find(({ id }) => decision?.rule === `tool_rule:${id}`)
  if (error) return <ErrorState error={error} onRetry={refetch} />
  if (!decision) return null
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
          <RevealedText text={rule ? `The tool rule for ${rule.tool}` : describeRule(decision.rule)} />
        </Fact>
      </Facts>
    </div>
  )
}
