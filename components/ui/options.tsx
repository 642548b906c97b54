import type { ReactElement } from 'react'
import type { Named } from '@/lib/contract/common'

/** The options of a `Select`, from pairs of a value and its label. */
export function Options({ of }: { of: Iterable<readonly [value: string | number, label: string]> }): ReactElement[] {
  return [...of].map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ))
}

export function NamedOptions({ of }: { of: readonly Named[] }): ReactElement {
  return <Options of={of.map(({ id, name }) => [id, name])} />
}
