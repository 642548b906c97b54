'use client'

import { useQueryClient } from '@tanstack/react-query'
import Link from 'next/link'
import { type ReactElement, useId, useState } from 'react'
import { type UseFormReturn, useForm, useFormState, useWatch } from 'react-hook-form'
import { operationQuery, showServerError } from '@/components/queries/api'
import { useAgents } from '@/components/queries/team'
import {
  AS_TYPED,
  Button,
  Card,
  Field,
  FieldError,
  Input,
  NamedOptions,
  QueryState,
  Section,
  Select,
  Textarea,
} from '@/components/ui'
import type { Agent } from '@/lib/contract/agents'
import { type Call, explainAgentCall } from '@/lib/contract/gate'
import { isJsonObject, parseJson } from '@/lib/contract/json'
import { builtInFor } from '@/lib/core/classify/tool-names'
import { isSame } from '@/lib/core/forms/merge'
import { readJson } from '@/lib/core/forms/read-leaf'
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

const isShell = (tool: string): boolean => (builtInFor(tool.trim()) ?? tool.trim()) === 'shell'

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
    confidence: confidence.trim() === '' ? undefined : Number(confidence),
  }
}

const toInput = (values: Values): { params: { id: string }; body: Call } => ({
  params: { id: values.agent },
  body: toCall(values),
})

const checkConfidence = (text: string): string | true =>
  (Number(text) >= 0 && Number(text) <= 1) || 'Enter a number from 0 to 1.'

function ArgumentsField({ form }: { form: UseFormReturn<Values> }): ReactElement {
  const { errors } = useFormState({ control: form.control })
  const tool = useWatch({ control: form.control, name: 'tool' })
  return isShell(tool) ? (
    <Field key="command" label="Command" className="col-span-full" error={errors.command?.message}>
      <Textarea
        className="font-mono"
        {...AS_TYPED}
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
        {...AS_TYPED}
        placeholder={EXAMPLES.get(tool) ?? '{}'}
        {...form.register('args', { validate: checkArgs })}
      />
    </Field>
  )
}

function ExplainForm({ agents }: { agents: Agent[] }): ReactElement {
  const toolsId = useId()
  const client = useQueryClient()
  const [asked, setAsked] = useState<Values | null>(null)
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
    client.fetchQuery({ ...operationQuery(explainAgentCall, toInput(values)), staleTime: 0 }).then(
      () => setAsked(values),
      (error) => showServerError(form, error),
    ),
  )
  return (
    <>
      <form noValidate aria-label="Explain a call" className="grid gap-4 p-4 sm:grid-cols-2" onSubmit={explain}>
        <Field label="Agent">
          <Select {...form.register('agent')}>
            <NamedOptions of={agents} />
          </Select>
        </Field>
        <Field label="Tool" error={errors.tool?.message}>
          <Input list={toolsId} autoComplete="off" {...AS_TYPED} {...form.register('tool')} />
          <datalist id={toolsId}>
            {[...EXAMPLES.keys()].map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        </Field>
        <ArgumentsField form={form} />
        <div className="col-span-full grid gap-4 sm:grid-cols-3">
          <Field label="Working folder" optional error={errors.cwd?.message}>
            <Input {...AS_TYPED} {...form.register('cwd')} />
          </Field>
          <Field label="Session" optional error={errors.session?.message}>
            <Input {...AS_TYPED} {...form.register('session')} />
          </Field>
          <Field label="Confidence" optional error={errors.confidence?.message}>
            <Input inputMode="decimal" {...form.register('confidence', { validate: checkConfidence })} />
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
        {/* A verdict must never stand under a call that it was not given for. */}
        {asked && isSame(asked, form.watch()) && <Explanation input={toInput(asked)} />}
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
