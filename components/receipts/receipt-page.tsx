'use client'

import { Printer } from 'lucide-react'
import { useParams } from 'next/navigation'
import type { ReactElement } from 'react'
import { useOperation } from '@/components/queries/api'
import { ScopeList } from '@/components/shared'
import { DownloadLink, PublicKeysLink } from '@/components/shared/download-link'
import { GrantScopes } from '@/components/shared/grant-scopes'
import { GrantUses } from '@/components/shared/grant-uses'
import {
  Badge,
  Button,
  ButtonLink,
  Card,
  Code,
  CodeBlock,
  CopyButton,
  Fact,
  Facts,
  formatDateTime,
  Page,
  PageHeader,
  QueryState,
  Section,
} from '@/components/ui'
import { operationPath } from '@/lib/client/transport'
import { getGrant } from '@/lib/contract/grants'
import { getProof, getReceipt, type Receipt } from '@/lib/contract/receipts'
import { describeSigners, describeUses, GRANT_STATUS_LABELS, VIA_WORDS } from '@/lib/core/wording/grant-words'
import { formatZonedTime } from '@/lib/core/wording/time-words'
import { useUnfoldedInPrint } from './print'
import { Shown } from './shown'

type Props = { receipt: Receipt }

function GrantNow({ id }: { id: string }): ReactElement {
  return (
    <QueryState query={useOperation(getGrant, { params: { id } })}>
      {(grant) => (
        <>
          <Badge tone={grant.status === 'active' ? 'success' : 'neutral'}>{GRANT_STATUS_LABELS[grant.status]}</Badge>{' '}
          <span className="text-muted">
            {grant.status === 'active' ? 'until' : 'since'} {formatDateTime(grant.ended_at ?? grant.expires_at)};{' '}
            {describeUses(grant)}
          </span>
        </>
      )}
    </QueryState>
  )
}

function Granted({ receipt }: Props): ReactElement {
  const { limits, approvers, grant_id, scopes, action_digest, session } = receipt
  return (
    <Card>
      <Facts>
        <Fact label="Covers">
          {limits ? (
            <GrantScopes
              grant={{
                scopes,
                remotes: receipt.remotes,
                action_digest,
                lasts: limits.lasts,
                session: limits.lasts === 'standing' ? null : session,
              }}
            />
          ) : (
            'No further call. It approved only what is shown above.'
          )}
        </Fact>
        {limits && (
          <Fact label="Until">
            {formatDateTime(limits.expires_at)}
            {limits.lasts === 'session' && ', or the session’s end'}
          </Fact>
        )}
        {limits && <Fact label="Uses allowed">{limits.max_uses ?? 'No limit'}</Fact>}
        {approvers.map((approver) => (
          <Fact key={approver.person.id} label="Authority then">
            <p className="mb-1">
              {describeSigners([approver])}
              {approver.via && `, ${VIA_WORDS[approver.via]}`}
            </p>
            <ScopeList explained scopes={approver.authority} />
          </Fact>
        ))}
        <Fact label="Passkey">
          {approvers.map(({ person, passkey }) => (
            <p key={person.id}>
              {passkey
                ? `${person.name} signed it with their own passkey, at ${passkey.origin}.`
                : `${person.name} used none, so only Beckon’s signature stands behind it.`}
            </p>
          ))}
        </Fact>
        {grant_id && (
          <Fact label="The grant now">
            <GrantNow id={grant_id} />
          </Fact>
        )}
      </Facts>
    </Card>
  )
}

function Proof({ receipt: { id, iss, jws, decided_at, shown_digest, action_digest } }: Props): ReactElement {
  return (
    <Section
      title="Proof"
      description="With its proof and the public keys, anyone can check this offline. They see nothing else of the trail."
      actions={
        <>
          <DownloadLink href={operationPath(getProof, { params: { id } })} name="proof.json">
            Proof
          </DownloadLink>
          <PublicKeysLink />
        </>
      }
    >
      <CodeBlock code="beckon verify proof.json --jwks jwks.json" label="Copy the command" />
      <Facts>
        <Fact label="Receipt">
          <Code>{id}</Code>
        </Fact>
        <Fact label="Signed by">
          {iss} at <Code>{decided_at}</Code>
        </Fact>
        <Fact label="Digest of the card">
          <Code>{shown_digest}</Code>
        </Fact>
        {action_digest && (
          <Fact label="Action’s digest">
            <Code>{action_digest}</Code>
          </Fact>
        )}
        <Fact label="Signature">
          <span className="flex items-center gap-1">
            Ed25519, as a compact JWS <CopyButton text={jws} label="Copy the JWS" />
          </span>
        </Fact>
      </Facts>
    </Section>
  )
}

function ReceiptBody({ receipt }: Props): ReactElement {
  const { approvers, agent, decided_at, request_id, grant_id } = receipt
  useUnfoldedInPrint()
  const trail = request_id ? { request_id } : { grant_id }
  return (
    <>
      <PageHeader
        title="Receipt"
        back={{ href: '/receipts', label: 'Receipts' }}
        description={`${describeSigners(approvers)} gave ${agent.name} this consent on ${formatZonedTime(decided_at)}.`}
        actions={
          <>
            {request_id && <ButtonLink href={`/requests/${request_id}`}>The request</ButtonLink>}
            <ButtonLink href={{ pathname: '/audit', query: trail }}>In the trail</ButtonLink>
            <Button icon={Printer} onClick={() => print()}>
              Print
            </Button>
          </>
        }
      />
      <Section title="What they saw" description="Anything that looks like a credential is masked here.">
        <Shown receipt={receipt} />
      </Section>
      <Section title="What they granted">
        <Granted receipt={receipt} />
      </Section>
      {grant_id && (
        <Section title="Calls that used it">
          <GrantUses grantId={grant_id} />
        </Section>
      )}
      <Proof receipt={receipt} />
    </>
  )
}

export function ReceiptPage(): ReactElement {
  const { id } = useParams<{ id: string }>()
  const receipt = useOperation(getReceipt, { params: { id } })
  return (
    <Page narrow>
      {!receipt.data && <PageHeader title="Receipt" back={{ href: '/receipts', label: 'Receipts' }} />}
      <QueryState query={receipt}>{(data) => <ReceiptBody receipt={data} />}</QueryState>
    </Page>
  )
}
