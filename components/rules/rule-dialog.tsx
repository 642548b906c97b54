'use client'

import type { ReactElement } from 'react'
import { useAction, useOperation } from '@/components/queries/api'
import { ScopesField } from '@/components/shared'
import { useEditForm, type Words } from '@/components/shared/edit-form'
import { AS_TYPED, Checkbox, Code, Dialog, DialogForm, Field, Input, Notice, Options, Select } from '@/components/ui'
import { RISKS, type Risk } from '@/lib/contract/common'
import { getPolicy } from '@/lib/contract/policy'
import { createToolRule, type NewToolRule, replaceToolRule, type ToolRule } from '@/lib/contract/team'
import { ruleScopeProblem, toolNote } from '@/lib/core/classify/tool-names'
import { ruleKey } from '@/lib/core/policy/changes'
import { DryRun } from './dry-run'

type Values = { tool: string; required_authority: string[]; risk_level: Risk | ''; forbid: boolean; twoPeople: boolean }

const RISK_CHOICES: Record<Risk, string> = {
  none: 'None: a read',
  low: 'Low',
  medium: 'Medium',
  high: 'High: irreversible',
}

function toRule({ tool, required_authority, risk_level, forbid, twoPeople }: Values): NewToolRule {
  return { tool: tool.trim(), required_authority, risk_level: risk_level || null, forbid, approvals: twoPeople ? 2 : 1 }
}

export const needsNothing = ({ required_authority, risk_level, forbid, approvals }: NewToolRule): boolean =>
  required_authority.length === 0 && (risk_level ?? 'none') === 'none' && !forbid && approvals === 1

const BLANK: NewToolRule = { tool: '', required_authority: [], risk_level: null, forbid: false, approvals: 1 }

function toValues({ risk_level, approvals, ...rest }: NewToolRule): Values {
  return { ...rest, risk_level: risk_level ?? '', twoPeople: approvals === 2 }
}

const describe = (rule: NewToolRule): Words => ({
  Tool: rule.tool,
  'Forbid it': rule.forbid,
  'Required authority': rule.required_authority,
  Risk: rule.risk_level ? RISK_CHOICES[rule.risk_level] : 'That of its scopes',
  'Needs two people': rule.approvals === 2,
})

/** Edits `rule`, or adds one. */
export function RuleDialog({ rule, onClose }: { rule?: ToolRule; onClose: () => void }): ReactElement {
  const { tool, required_authority, risk_level, forbid, approvals } = rule ?? BLANK
  const saved = { tool, required_authority, risk_level, forbid, approvals }
  const { form, expected, submit, onError, conflict } = useEditForm(saved, describe, toValues)
  const { errors } = form.formState
  const handlers = { onSuccess: onClose, onError }
  const create = useAction(createToolRule, handlers)
  const replace = useAction(replaceToolRule, handlers)
  const others = useOperation(getPolicy, {}).data?.tool_rules.filter((each) => !rule || ruleKey(each) !== ruleKey(rule))
  const typed = toRule(form.watch())
  const change = others && typed.tool ? { tool_rules: [...others, typed] } : undefined
  const save = submit((values) =>
    rule
      ? replace.mutate({ params: { id: rule.id }, body: { ...toRule(values), expected } })
      : create.mutate({ body: toRule(values) }),
  )
  return (
    <Dialog open wide title={rule ? 'Edit the rule' : 'Add a rule'} onClose={onClose}>
      <DialogForm form={form} label="Save rule" busy={create.isPending || replace.isPending} onSubmit={save}>
        <Field
          label="Tool"
          hint={
            toolNote(form.watch('tool').trim()) ?? (
              <>
                A name such as <Code>shell</Code>, or a pattern such as <Code>mcp__github__*</Code>. Not a command.
              </>
            )
          }
          error={errors.tool?.message}
        >
          <Input autoComplete="off" {...AS_TYPED} {...form.register('tool')} />
        </Field>
        <Checkbox label="Forbid it" hint="Every call is denied, and nobody is asked." {...form.register('forbid')} />
        <div className="flex flex-col gap-4">
          <ScopesField
            form={form}
            name="required_authority"
            label="Required authority"
            optional
            problemOf={ruleScopeProblem}
            hint={
              <>
                A resource can come from an argument: <Code>{'filesystem.write:{path}'}</Code>.
              </>
            }
          />
          <Field label="Risk" error={errors.risk_level?.message}>
            <Select {...form.register('risk_level')}>
              <option value="">That of its scopes</option>
              <Options of={RISKS.map((risk) => [risk, RISK_CHOICES[risk]])} />
            </Select>
          </Field>
          <Checkbox
            label="Needs two people"
            hint="No grant in advance, level or timeout gets round it."
            {...form.register('twoPeople')}
          />
        </div>
        {needsNothing(typed) && (
          <Notice>With no scope and no risk, a tool that is not built in counts as a read, and runs unasked.</Notice>
        )}
        <DryRun change={change} />
        {conflict}
      </DialogForm>
    </Dialog>
  )
}
