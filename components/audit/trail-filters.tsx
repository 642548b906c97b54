'use client'

import { SlidersHorizontal, X } from 'lucide-react'
import { type ReactElement, useId, useState } from 'react'
import { fromLocalInput, toLocalInput } from '@/components/shared/local-time'
import { AgentFilter, ChoiceFilter, PersonFilter } from '@/components/shared/name-filters'
import { SearchBox } from '@/components/shared/search-box'
import type { UrlFilters } from '@/components/shared/url-filters'
import { Button } from '@/components/ui'
import { type AUDIT_FILTERS, EVENT_DECISIONS } from '@/lib/contract/audit'
import { EVENT_TYPES } from '@/lib/contract/events'
import { KNOWN_SCOPES } from '@/lib/core/scopes/scopes'
import { labelEventType } from '@/lib/core/wording/event-words'
import { DECISIONS } from './decisions'
import { TypedFilter } from './typed-filter'

type Filters = UrlFilters<(typeof AUDIT_FILTERS)[number]>
export type FilterProps = { filters: Filters; change: (changes: Filters) => void }

const DECISION_OPTIONS = EVENT_DECISIONS.map((id) => ({
  id,
  name: `${DECISIONS[id].of}: ${DECISIONS[id].label.toLowerCase()}`,
}))
const TYPE_OPTIONS = EVENT_TYPES.map((id) => ({ id, name: labelEventType(id) }))
const DAY_EDGES = [
  { name: 'from', label: 'From', time: '00:00:00.000' },
  { name: 'to', label: 'To', time: '23:59:59.999' },
] as const

export function ClearFilters({ filters, change }: FilterProps): ReactElement {
  const cleared = Object.fromEntries(Object.keys(filters).map((name) => [name, '']))
  return (
    <Button size="sm" icon={X} onClick={() => change(cleared)}>
      Clear the filters
    </Button>
  )
}

export function TrailFilters({ filters, change }: FilterProps): ReactElement {
  const scopesId = useId()
  const [open, setOpen] = useState(false)
  const applied = Object.keys(filters).filter((name) => name !== 'q').length
  const bind = (name: keyof Filters): { value: string | undefined; onChange: (value: string) => void } => ({
    value: filters[name],
    onChange: (value) => change({ [name]: value }),
  })
  return (
    <search aria-label="Filter the trail" className="flex flex-col gap-3">
      <div className="flex gap-2">
        <SearchBox label="Search the trail" {...bind('q')} />
        <Button className="sm:hidden" icon={SlidersHorizontal} aria-expanded={open} onClick={() => setOpen(!open)}>
          Filters{applied > 0 && ` (${applied})`}
        </Button>
      </div>
      <div className={`grid grid-cols-2 gap-x-3 gap-y-1.5 lg:grid-cols-4 ${open ? '' : 'max-sm:hidden'}`}>
        <AgentFilter {...bind('agent_id')} />
        <PersonFilter {...bind('person_id')} />
        <ChoiceFilter label="Decision" any="Any decision" options={DECISION_OPTIONS} {...bind('decision')} />
        <ChoiceFilter label="Kind" any="Any kind" options={TYPE_OPTIONS} {...bind('type')} />
        <TypedFilter label="Session" placeholder="Its exact name" {...bind('session')} />
        <TypedFilter label="Scope" placeholder="git.push, git.*" list={scopesId} {...bind('scope')} />
        {DAY_EDGES.map(({ name, label, time }) => (
          <TypedFilter
            key={name}
            label={label}
            type="date"
            value={toLocalInput(filters[name]).slice(0, 10)}
            onChange={(day) => change({ [name]: fromLocalInput(`${day}T${time}`) })}
          />
        ))}
        {filters.request_id && <TypedFilter label="Request" {...bind('request_id')} />}
        {filters.grant_id && <TypedFilter label="Grant" {...bind('grant_id')} />}
      </div>
      <datalist id={scopesId}>
        {KNOWN_SCOPES.map((scope) => (
          <option key={scope} value={scope} />
        ))}
      </datalist>
    </search>
  )
}
