'use client'

import Link from 'next/link'
import { type ReactElement, useId, useState } from 'react'
import { type UseFormReturn, useForm, useFormState, useWatch } from 'react-hook-form'
import { NamedOptions } from '@/components/shared/named-options'
import { Button, Card, Field, FieldError, Input, QueryState, Section, Select, Textarea } from '@/components/ui'
import type { Agent } from '@/lib/contract/agents'
import { isJsonObject } from '@/lib/contract/common'
import { type Call, type Decision, explainAgentCall } from '@/lib/contract/gate'
import { parseJson } from '@/lib/contract/json'
import { readJson } from '@/lib/forms/read-leaf'
import { call, showServerError } from '@/lib/queries/api'
import { useAgents } from '@/lib/queries/team'
import { Explanation } from './explanation'

type Values = Record<'agent' | 'tool' | 'command' | 'args' | 'cwd' | 'session' | 'confidence', string>

const EXAMPLES = new Map([
  ['shell', '{"command": "git push"}'],
  ['read_file', '{"path": "README.md"}'],
  ['write_file', '{"path": "src/app.ts"}'],
  ['edit_files', '{"changes": [{"path": "src/app.ts", "diff": ""}]}'],
  ['delete_file', '{"path": "dist"}'],
  ['fetch', '{"url": "https://example.com"}'],
])

const isShell = (tool: string): boolean => tool.trim() === 'shell'

function checkArgs(args: string, { tool }: Values): string | true {
  const { value = {}, problem } = readJson(args)
  return isShell(tool) || problem || isJsonObject(value) || 'Must be a JSON object, in braces.'
}

function toCall({ tool, command, args, cwd, session, confidence }: Values): Call {
  return {
    tool: tool.trim(),
    args: isShell(tool) ? { command } : parseJson(args.trim() || '{}'),
    cwd: cwd.trim() || undefined,
    session: session.trim() || undefined,
    confidence: confidence === '' ? undefined : Number(confidence),
  }
}

function ArgumentsField({ form }: { form: UseFormReturn<Values> }): ReactElement {
  const { errors } = useFormState({ control: form.control })
  const tool = useWatch({ control: form.control, name: 'tool' })
  return isShell(tool) ? (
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
  )
}

function ExplainForm({ agents }: { agents: Agent[] }): ReactElement {
  const toolsId = useId()
  const [decision, setDecision] = useState<Decision | null>(null)
  const form = useForm<Values>({
    defaultValues: {
      agent: agents[0]?.id,
      tool: 'shell',
      command: '',
      args: '',
      cwd: '/repo',
      session: '',
      confidence: '',
    },
  })
  const { errors, isSubmitting } = form.formState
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
            <NamedOptions of={agents} />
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
        <ArgumentsField form={form} />
        <div className="col-span-full grid gap-4 sm:grid-cols-3">
          <Field label="Working folder" optional error={errors.cwd?.message}>
            <Input autoCapitalize="off" spellCheck={false} {...form.register('cwd')} />
          </Field>
          <Field label="Session" optional error={errors.session?.message}>
            <Input autoCapitalize="off" spellCheck={false} {...form.register('session')} />
          </Field>
          <Field label="Confidence" optional error={errors.confidence?.message}>
            <Input type="number" min={0} max={1} step={0.05} {...form.register('confidence')} />
          </Field>
        </div>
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
  const agents = useAgents({ live: false })
  return (
    <Section
      title="Explain a call"
      description="What the gate would say now, and why. Nothing runs, nobody is asked, and no grant is spent."
    >
      <Card flush>
        <QueryState query={agents}>
          {(items) =>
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
