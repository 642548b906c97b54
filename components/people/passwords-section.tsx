'use client'

import type { ReactElement } from 'react'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useOperation } from '@/components/queries/api'
import { ConfirmButton } from '@/components/shared/confirm-action'
import { Button, Card, Code, Section } from '@/components/ui'
import { getSignInMethods, setPasswords } from '@/lib/contract/sign-in-methods'

/** For an admin of a Beckon that has a provider. */
export function PasswordsSection(): ReactElement | null {
  const canAdminister = useCanAdminister()
  const { provider, passwords } = useOperation(getSignInMethods, {}).data ?? {}
  if (!canAdminister || !provider) return null
  const label = `Turn passwords ${passwords ? 'off' : 'on'}`
  return (
    <Section title="Single sign-on">
      <Card className="flex flex-wrap items-center gap-3">
        <p className="wrap-anywhere min-w-0 flex-1 basis-64">
          People sign in through <Code>{provider.host}</Code>. Passwords {passwords ? 'work too' : 'are off'}.
        </p>
        <ConfirmButton
          button={(ask) => <Button onClick={ask}>{label}</Button>}
          title={`${label}?`}
          description={
            passwords
              ? 'Whoever signed in with a password is signed out. Passkeys and tokens go on working. If the provider fails, “beckon reset-password” on the server lets you back in.'
              : 'Everybody’s earlier password works again.'
          }
          confirmLabel={passwords ? 'Turn off' : 'Turn on'}
          operation={setPasswords}
          input={{ body: { passwords: !passwords } }}
        />
      </Card>
    </Section>
  )
}
