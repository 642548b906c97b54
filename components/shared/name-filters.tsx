'use client'

import type { ReactElement } from 'react'
import { Field, Select } from '@/components/ui'
import { listAgents } from '@/lib/contract/agents'
import type { Named } from '@/lib/contract/common'
import { listPeople } from '@/lib/contract/people'
import { useList } from '@/lib/queries/api'

type Props = { value: string | undefined; onChange: (value: string) => void; className?: string }

export const WHOLE_LIST = { query: { limit: 1000 } }

/** A value that is not among the options, as from an old link, still shows as chosen. */
export function ChoiceFilter(props: Props & { label: string; any: string; options: readonly Named[] }): ReactElement {
  const { label, any, options, value = '', onChange, className } = props
  return (
    <Field label={label} className={className}>
      <Select value={value} onChange={(event) => onChange(event.target.value)}>
        <option value="">{any}</option>
        {value && !options.some(({ id }) => id === value) && <option>{value}</option>}
        {options.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  )
}

const byName = (items: readonly Named[] = []): Named[] => items.toSorted((a, b) => a.name.localeCompare(b.name))

export function AgentFilter({ any = 'Any agent', ...props }: Props & { any?: string }): ReactElement {
  return <ChoiceFilter label="Agent" any={any} options={byName(useList(listAgents, WHOLE_LIST).data)} {...props} />
}

export function PersonFilter(props: Props): ReactElement {
  return <ChoiceFilter label="Person" any="Anyone" options={byName(useList(listPeople, WHOLE_LIST).data)} {...props} />
}
