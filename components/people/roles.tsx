import type { ReactElement } from 'react'
import type { UseFormRegisterReturn } from 'react-hook-form'
import { FieldGroup, Radio } from '@/components/ui'
import type { Role } from '@/lib/contract/common'

export const ROLES: Record<Role, { label: string; hint: string }> = {
  member: { label: 'Member', hint: 'Answers questions, approves within their authority, and runs agents.' },
  admin: { label: 'Admin', hint: 'Also manages people, their authority, rules and channels.' },
  auditor: { label: 'Auditor', hint: 'Reads everything and changes nothing.' },
}

export function RoleField({ field }: { field: UseFormRegisterReturn }): ReactElement {
  return (
    <FieldGroup label="Role">
      {Object.entries(ROLES).map(([role, words]) => (
        <Radio key={role} value={role} {...words} {...field} />
      ))}
    </FieldGroup>
  )
}
