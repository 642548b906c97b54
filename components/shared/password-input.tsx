'use client'

import { Eye, EyeOff } from 'lucide-react'
import { type ComponentProps, type ReactElement, useState } from 'react'
import { AS_TYPED, IconButton, Input } from '@/components/ui'
import { PASSWORD_LENGTH } from '@/lib/contract/accounts'

export const PASSWORD_HINT = `${PASSWORD_LENGTH.min} or more characters. A few unrelated words work well.`

/** For a new password, which can be looked at instead of typed twice. */
export function NewPasswordInput(props: ComponentProps<'input'>): ReactElement {
  const [shown, setShown] = useState(false)
  return (
    <div className="relative flex items-center">
      <Input
        type={shown ? 'text' : 'password'}
        autoComplete="new-password"
        {...AS_TYPED}
        className="pr-11"
        {...props}
      />
      <IconButton
        icon={shown ? EyeOff : Eye}
        label={shown ? 'Hide what you typed' : 'Show what you typed'}
        className="absolute right-0.5"
        onClick={() => setShown(!shown)}
      />
    </div>
  )
}
