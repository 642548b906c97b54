import type { ReactElement } from 'react'
import type { Named } from '@/lib/contract/common'

/** The options of a `Select` that picks by id. */
export function NamedOptions({ of }: { of: readonly Named[] }): ReactElement[] {
  return of.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ))
}
