'use client'

import { Ban, Pencil, Plus, Trash2, Users } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useList } from '@/components/queries/api'
import { RiskBadge, ScopeList } from '@/components/shared'
import { ConfirmButton } from '@/components/shared/confirm-action'
import { useEdited } from '@/components/shared/edit-form'
import { Badge, Button, Code, IconButton, ListCard, LoadMore, RevealedText, Section } from '@/components/ui'
import { deleteToolRule, listToolRules, type ToolRule } from '@/lib/contract/team'
import { BUILT_IN_TOOLS, builtInFor, toolNote } from '@/lib/core/classify/tool-names'
import { needsNothing, RuleDialog } from './rule-dialog'

function Effect({ rule }: { rule: ToolRule }): ReactElement {
  if (rule.problem) return <Badge tone="warning">Does not hold as written</Badge>
  const nothing = BUILT_IN_TOOLS.has(builtInFor(rule.tool) ?? rule.tool) ? 'Adds nothing' : 'Needs nothing, like a read'
  if (rule.forbid)
    return (
      <Badge tone="danger" icon={Ban}>
        Forbidden
      </Badge>
    )
  return (
    <>
      <ScopeList scopes={rule.required_authority} empty={needsNothing(rule) ? nothing : ''} />
      {rule.risk_level && <RiskBadge risk={rule.risk_level} />}
      {rule.approvals === 2 && <Badge icon={Users}>Two people</Badge>}
    </>
  )
}

function RuleRow({ rule, onEdit }: { rule: ToolRule; onEdit: () => void }): ReactElement {
  const canAdminister = useCanAdminister()
  return (
    <li className="flex min-h-12 items-center gap-1 py-2 pr-2 pl-4">
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1">
        <span className="wrap-anywhere w-52 font-mono text-code">
          <RevealedText text={rule.tool} />
        </span>
        <Effect rule={rule} />
        <p className="w-full text-muted text-xs empty:hidden">{rule.problem ?? toolNote(rule.tool)}</p>
      </div>
      {canAdminister && (
        <>
          <IconButton icon={Pencil} label={`Edit the rule for ${rule.tool}`} onClick={onEdit} />
          <ConfirmButton
            button={(ask) => <IconButton icon={Trash2} label={`Delete the rule for ${rule.tool}`} onClick={ask} />}
            danger
            title="Delete this rule?"
            description="From the next call, the tool is judged without it, which may let more through."
            confirmLabel="Delete rule"
            operation={deleteToolRule}
            input={{ params: { id: rule.id } }}
          />
        </>
      )}
    </li>
  )
}

const NO_RULES = (
  <p className="p-4 text-muted">
    No rules yet. Beckon works out shell commands, file changes and fetches itself. Any other tool needs{' '}
    <Code>tool.call:NAME</Code>, at medium risk.
  </p>
)

export function ToolRulesSection(): ReactElement {
  const canAdminister = useCanAdminister()
  const rules = useList(listToolRules, {})
  const [edited, edit] = useEdited(rules.data)
  const [adding, setAdding] = useState(false)
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      Add a rule
    </Button>
  )
  return (
    <Section
      title="Tool rules"
      description="What a tool needs before it may run. No runner can lower it."
      actions={canAdminister && add}
    >
      <ListCard label="Tool rules" query={rules} empty={NO_RULES}>
        {(rows) => rows.map((rule) => <RuleRow key={rule.id} rule={rule} onEdit={() => edit(rule)} />)}
      </ListCard>
      <LoadMore query={rules} />
      {edited && <RuleDialog rule={edited} onClose={() => edit(null)} />}
      {adding && <RuleDialog onClose={() => setAdding(false)} />}
    </Section>
  )
}
