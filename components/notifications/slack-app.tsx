'use client'

import { Hash, KeyRound, MessageSquare } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { useCanAdminister, useThisPhone } from '@/components/phones/use-phones'
import { showServerError, useAction, useMe, useOperation } from '@/components/queries/api'
import {
  AS_TYPED,
  Badge,
  Button,
  ButtonLink,
  Card,
  Code,
  CopyButton,
  Dialog,
  DialogForm,
  Field,
  Input,
  QueryState,
  Section,
} from '@/components/ui'
import {
  addSlackChannel,
  getSlack,
  SLACK_MANIFEST,
  type Slack,
  type SlackTokens,
  setUpSlack,
} from '@/lib/contract/slack'

const MANIFEST = JSON.stringify(SLACK_MANIFEST, null, 2)

function Steps(): ReactElement {
  return (
    <ol className="list-decimal space-y-2 pl-5">
      <li>
        At{' '}
        <a className="text-accent-ink underline" href="https://api.slack.com/apps" target="_blank" rel="noreferrer">
          api.slack.com/apps
        </a>
        , create an app from this manifest.
        <div className="mt-2 flex items-start rounded-lg border bg-subtle">
          <textarea
            readOnly
            aria-label="The manifest"
            rows={5}
            value={MANIFEST}
            className="min-w-0 flex-1 resize-none py-2 pl-3 font-mono text-code"
          />
          <div className="flex p-1">
            <CopyButton text={MANIFEST} label="Copy the manifest" />
          </div>
        </div>
      </li>
      <li>
        Under Basic Information, generate an app-level token with the scope <Code>connections:write</Code>.
      </li>
      <li>Under Install App, install it in your workspace, which gives the bot token.</li>
    </ol>
  )
}

function TokensDialog({ isNew, onClose }: { isNew: boolean; onClose: () => void }): ReactElement {
  const form = useForm<SlackTokens>({ defaultValues: { app_token: '', bot_token: '' } })
  const save = useAction(setUpSlack, { onSuccess: onClose, onError: (error) => showServerError(form, error) })
  const { errors } = form.formState
  return (
    <Dialog open wide title={isNew ? 'Set up the Slack app' : 'Replace the tokens'} onClose={onClose}>
      <DialogForm
        form={form}
        label="Connect"
        busy={save.isPending}
        onSubmit={form.handleSubmit((body) => save.mutate({ body }))}
      >
        {isNew && <Steps />}
        <Field label="App-level token" error={errors.app_token?.message}>
          <Input autoComplete="off" {...AS_TYPED} placeholder="xapp-…" {...form.register('app_token')} />
        </Field>
        <Field label="Bot token" hint="Neither token is shown again." error={errors.bot_token?.message}>
          <Input autoComplete="off" {...AS_TYPED} placeholder="xoxb-…" {...form.register('bot_token')} />
        </Field>
      </DialogForm>
    </Dialog>
  )
}

function SharedChannelDialog({ onClose }: { onClose: () => void }): ReactElement {
  const form = useForm({ defaultValues: { conversation: '', name: '' } })
  const add = useAction(addSlackChannel, { onSuccess: onClose, onError: (error) => showServerError(form, error) })
  const { errors } = form.formState
  const submit = form.handleSubmit(({ conversation, name }) =>
    add.mutate({ body: { conversation, name: name.trim() || undefined } }),
  )
  return (
    <Dialog
      open
      title="Post in a shared channel"
      description="Everyone in it sees each request, with its command. Only linked people can decide."
      onClose={onClose}
    >
      <DialogForm form={form} label="Add channel" busy={add.isPending} onSubmit={submit}>
        <Field
          label="Channel ID"
          hint="At the foot of its details. Type /invite @Beckon there too."
          error={errors.conversation?.message}
        >
          <Input autoComplete="off" {...AS_TYPED} placeholder="C0123ABCDEF" {...form.register('conversation')} />
        </Field>
        <Field label="Name" optional error={errors.name?.message}>
          <Input autoComplete="off" placeholder="#approvals" {...form.register('name')} />
        </Field>
      </DialogForm>
    </Dialog>
  )
}

export function ConnectionBadge({ app }: { app: NonNullable<Slack['app']> }): ReactElement {
  if (!app.enabled) return <Badge>Off</Badge>
  if (app.connected) return <Badge tone="success">Connected</Badge>
  return <Badge tone="warning">{app.error ? 'Not connected' : 'Connecting'}</Badge>
}

/** A card of a few lines, with its buttons beside them, or below on a phone. */
export function SlackCard({ children, actions }: { children: ReactNode; actions: ReactNode }): ReactElement {
  return (
    <Card>
      <div className="flex flex-wrap items-center justify-end gap-x-3 gap-y-2">
        <div className="wrap-anywhere min-w-0 flex-1 basis-56">{children}</div>
        <div className="flex flex-wrap justify-end gap-2 empty:hidden">{actions}</div>
      </div>
    </Card>
  )
}

function AppCard({ slack: { app, link } }: { slack: Slack }): ReactElement {
  const { canAct } = useMe()
  const canAdminister = useCanAdminister()
  const onPhone = useThisPhone()
  const [dialog, setDialog] = useState<'tokens' | 'channel' | null>(null)
  const close = (): void => setDialog(null)
  const actions = (
    <>
      {app?.enabled && !link && canAct && !onPhone && (
        <ButtonLink size="sm" href="/settings/notifications">
          Link your account
        </ButtonLink>
      )}
      {canAdminister && app?.enabled && (
        <Button size="sm" icon={Hash} onClick={() => setDialog('channel')}>
          Post in a channel
        </Button>
      )}
      {canAdminister && (
        <Button size="sm" icon={app ? KeyRound : MessageSquare} onClick={() => setDialog('tokens')}>
          {app ? 'Replace tokens' : 'Set up the app'}
        </Button>
      )}
    </>
  )
  return (
    <>
      <SlackCard actions={actions}>
        {app ? (
          <p className="flex flex-wrap items-center gap-2 font-medium">
            {app.name} <ConnectionBadge app={app} />
          </p>
        ) : (
          <p className="text-muted">No Slack app yet. It needs no public address.</p>
        )}
        {app?.error && <p className="mt-1 text-danger text-xs">{app.error} Beckon keeps trying.</p>}
      </SlackCard>
      {dialog === 'tokens' && <TokensDialog isNew={!app} onClose={close} />}
      {dialog === 'channel' && <SharedChannelDialog onClose={close} />}
    </>
  )
}

export function SlackAppSection(): ReactElement {
  return (
    <Section
      title="Answer in Slack"
      description="Your own Slack app sends each linked person their requests, with buttons."
    >
      <QueryState query={useOperation(getSlack, {})}>{(slack) => <AppCard slack={slack} />}</QueryState>
    </Section>
  )
}
