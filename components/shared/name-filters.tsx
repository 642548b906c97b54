'use client'

import type { ReactElement } from 'react'
import { useAgents, usePeople } from '@/components/queries/team'
import { Field, NamedOptions, Select } from '@/components/ui'
import type { Named } from '@/lib/contract/common'

type Props = { value: string | undefined; onChange: (value: string) => void; className?: string }

/** A value that is not among the options, as from an old link, still shows as chosen. */
export function ChoiceFilter(props: Props & { label: string; any: string; options: readonly Named[] }): ReactElement {
  const { label, any, options, value = '', onChange, className } = props
  return (
    <Field label={label} className={className}>
      <Select value={value} onChange={(event) => onChange(event.target.value)}>
        <option value="">{any}</option>
        {value && !options.some(({ id }) => id === value) && <option>{value}</option>}
        <NamedOptions of={options} />
      </Select>
    </Field>
  )
}

const byName = (items: readonly Named[] = []): Named[] => items.toSorted((a, b) => a.name.localeCompare(b.name))

export function AgentFilter({ any = 'Any agent', ...props }: Props & { any?: string }): ReactElement {
  return <ChoiceFilter label="Agent" any={any} options={byName(useAgents().data)} {...props} />
}

export function PersonFilter(props: Props): ReactElement {
  return <ChoiceFilter label="Person" any="Anyone" options={byName(usePeople().data)} {...props} />
}
