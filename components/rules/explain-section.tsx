'use client'

import Link from 'next/link'
import { type ReactElement, useId, useState } from 'react'
import { useForm } from 'react-hook-form'
import { LevelBadge, RiskBadge, ScopeList } from '@/components/shared'
import {
  Button,
  Card,
  Code,
  Fact,
  Facts,
  Field,
  FieldError,
  Input,
  Notice,
  QueryState,
  RevealedText,
  Section,
  Select,
  Textarea,
} from '@/components/ui'
import { type Agent, listAgents } from '@/lib/contract/agents'
import { isJsonObject } from '@/lib/contract/common'
import { type Call, type Decision, explainAgentCall } from '@/lib/contract/gate'
import { call, showServerError, useOperation } from '@/lib/queries/api'

type Values = { agent: string; tool: string; command: string; args: string; cwd: string; session: string }

const EXAMPLES = new Map([
  ['shell', '{"command": "git push"}'],
  ['read_file', '{"path": "README.md"}'],
  ['write_file', '{"path": "src/app.ts"}'],
  ['edit_files', '{"changes": [{"path": "src/app.ts", "diff": ""}]}'],
  ['delete_file', '{"path": "dist"}'],
  ['fetch', '{"url": "https://example.com"}'],
])

const VERDICTS = {
  allow: { tone: 'success', title: 'It would go through' },
  pending: { tone: 'warning', title: 'It would ask a person' },
  deny: { tone: 'danger', title: 'It would be denied' },
} as const

const isShell = (tool: string): boolean => tool.trim() === 'shell'

function checkArgs(args: string, { tool }: Values): string | true {
  try {
    return isShell(tool) || isJsonObject(JSON.parse(args.trim() || '{}')) || 'Must be a JSON object, in braces.'
  } catch (error) {
    return `This is not JSON. ${(error as Error).message}`
  }
}

function toCall({ tool, command, args, cwd, session }: Values): Call {
  return {
    tool: tool.trim(),
    args: isShell(tool) ? { command } : JSON.parse(args.trim() || '{}'),
    cwd: cwd.trim() || undefined,
    session: session.trim() || undefined,
  }
}

function Explanation({ decision }: { decision: Decision }): ReactElement {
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

function ExplainForm({ agents }: { agents: Agent[] }): ReactElement {
  const toolsId = useId()
  const [decision, setDecision] = useState<Decision | null>(null)
  const form = useForm<Values>({
    defaultValues: { agent: agents[0]?.id, tool: 'shell', command: '', args: '', cwd: '/repo', session: '' },
  })
  const { errors, isSubmitting } = form.formState
  const tool = form.watch('tool')
  const explain = form.handleSubmit((values) =>
    call(explainAgentCall, { params: { id: values.agent }, body: toCall(values) }).then(setDecision, (error) =>
      showServerError(form, error),
    ),
  )
  return (
    <>
      {/* A verdict must never stand under a call that it was not given for. */}
      <form
        noValidate
        aria-label="Explain a call"
        className="grid gap-4 p-4 sm:grid-cols-2"
        onSubmit={explain}
        onChange={() => setDecision(null)}
      >
        <Field label="Agent">
          <Select {...form.register('agent')}>
            {agents.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Tool" error={errors.tool?.message}>
          <Input list={toolsId} autoComplete="off" autoCapitalize="off" spellCheck={false} {...form.register('tool')} />
          <datalist id={toolsId}>
            {[...EXAMPLES.keys()].map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        </Field>
        {isShell(tool) ? (
          <Field key="command" label="Command" className="col-span-full" error={errors.command?.message}>
            <Textarea
              className="font-mono"
              autoCapitalize="off"
              spellCheck={false}
              placeholder="npm test && git push"
              {...form.register('command', {
                validate: (command, values) => !isShell(values.tool) || command.trim() !== '' || 'Enter a command.',
              })}
            />
          </Field>
        ) : (
          <Field key="args" label="Arguments, as JSON" className="col-span-full" error={errors.args?.message}>
            <Textarea
              className="font-mono"
              autoCapitalize="off"
              spellCheck={false}
              placeholder={EXAMPLES.get(tool) ?? '{}'}
              {...form.register('args', { validate: checkArgs })}
            />
          </Field>
        )}
        <Field label="Working folder" optional error={errors.cwd?.message}>
          <Input autoCapitalize="off" spellCheck={false} {...form.register('cwd')} />
        </Field>
        <Field label="Session" optional error={errors.session?.message}>
          <Input autoCapitalize="off" spellCheck={false} {...form.register('session')} />
        </Field>
        <div className="col-span-full flex items-start gap-3">
          <FieldError>{errors.root?.message}</FieldError>
          <Button type="submit" variant="primary" className="ml-auto" busy={isSubmitting}>
            Explain
          </Button>
        </div>
      </form>
      <div role="status" aria-label="Explanation">
        {decision && <Explanation decision={decision} />}
      </div>
    </>
  )
}

export function ExplainSection(): ReactElement {
  const agents = useOperation(listAgents, { query: { limit: 1000 } }, { live: false })
  return (
    <Section
      title="Explain a call"
      description="What the gate would say now, and why. Nothing runs, nobody is asked, and no grant is spent."
    >
      <Card flush>
        <QueryState query={agents}>
          {({ items }) =>
            items.length > 0 ? (
              <ExplainForm agents={items} />
            ) : (
              <p className="p-4 text-muted">
                The answer depends on an agent’s level and grants, so first{' '}
                <Link href="/agents" className="link">
                  create an agent
                </Link>
                .
              </p>
            )
          }
        </QueryState>
      </Card>
    </Section>
  )
}
