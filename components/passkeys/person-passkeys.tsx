'use client'

import type { ReactElement } from 'react'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useMe, useOperation } from '@/components/queries/api'
import { QueryState, Section } from '@/components/ui'
import { listPasskeys } from '@/lib/contract/passkeys'
import type { Person } from '@/lib/contract/people'
import { CodeButton } from './code-button'
import { PasskeyTable, PublicPasskeysLink } from './passkey-table'

export function PersonPasskeys({ person: { id, name } }: { person: Person }): ReactElement {
  const me = useMe()
  const canAdminister = useCanAdminister()
  const query = useOperation(listPasskeys, { params: { id } })
  const hasAny = Boolean(query.data?.items.length)
  return (
    <Section
      title="Passkeys"
      description={query.data?.required && `${name} requires one for high risk.`}
      actions={
        <>
          {hasAny && <PublicPasskeysLink personId={id} />}
          {canAdminister && me.id !== id && (
            <CodeButton
              personId={id}
              label="Passkey code"
              description={`Once signed in, ${name} can add a passkey with it. Be sure that it is they who ask.`}
              offerLost={hasAny}
            />
          )}
        </>
      }
    >
      <QueryState query={query}>
        {({ items }) => <PasskeyTable items={items} empty="Each person adds their own under Settings → Account." />}
      </QueryState>
    </Section>
  )
}
