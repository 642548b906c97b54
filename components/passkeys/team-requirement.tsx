'use client'

import type { ReactElement } from 'react'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useAction, useOperation } from '@/components/queries/api'
import { Card, FieldError, QueryState, Section, Switch } from '@/components/ui'
import { getTeam, updateTeam } from '@/lib/contract/team'

export function TeamRequirement(): ReactElement {
  const canAdminister = useCanAdminister()
  const team = useOperation(getTeam, {})
  const { mutate, error } = useAction(updateTeam)
  return (
    <Section title="Passkeys" description="Only an admin changes this, with their own passkey.">
      <Card>
        <QueryState query={team}>
          {({ passkey_required }) => (
            <Switch
              label="Require a passkey of everyone for high risk"
              hint="Tokens, Slack and cookies alone then cannot approve it, and unsigned grants stop covering it. Whoever has no passkey yet needs a code from an admin."
              checked={passkey_required}
              disabled={!canAdminister}
              onChange={(event) => mutate({ body: { passkey_required: event.target.checked } })}
            />
          )}
        </QueryState>
        <FieldError>{error?.message}</FieldError>
      </Card>
    </Section>
  )
}
