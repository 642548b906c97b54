'use client'

import type { ReactElement } from 'react'
import { usePreference } from '@/components/frame/preferences'
import { useOperation } from '@/components/queries/api'
import { useAgents } from '@/components/queries/team'
import { Field, Options, Select, Switch } from '@/components/ui'
import { listSessions } from '@/lib/contract/session-operations'
import { STATUS_LABELS } from '@/lib/core/wording/request-words'
import type { Row } from './arrange'
import { type Filters, readFilters } from './filters'

const { pending, ...SETTLED } = STATUS_LABELS
const LABELS = { agent: 'Agent', session: 'Session', dimension: 'Dimension', urgency: 'Urgency', status: 'Status' }
type Name = keyof typeof LABELS
const NAMES = Object.keys(LABELS) as Name[]

function useChoices(filters: Filters, rows: Row[], enabled: boolean): Record<Name, Map<string, string>> {
  const agents = useAgents({ enabled }).data ?? []
  const live =
    useOperation(listSessions, { query: { agent_id: filters.agent, limit: 200 } }, { enabled }).data?.items ?? []
  const sessions = [filters.session, ...rows.map(({ request }) => request.session), ...live.map(({ name }) => name)]
  return {
    agent: new Map(agents.map(({ id, name }) => [id, name])),
    session: new Map(
      sessions
        .filter((name) => name !== undefined)
        .toSorted()
        .map((name) => [name, name]),
    ),
    dimension: new Map(
      Object.entries({ authority: 'Authority', information: 'Information', capabilities: 'Capabilities' }),
    ),
    urgency: new Map(Object.entries({ high: 'High', medium: 'Medium', low: 'Low' })),
    status: new Map(Object.entries({ snoozed: 'Snoozed', settled: 'Done', ...SETTLED, any: 'Any' })),
  }
}

/** The filters in force, other than what the tabs already show, as "Urgency: High". */
export function useFilterWords(filters: Filters): { name: Name; words: string }[] {
  const choices = useChoices(filters, [], filters.agent !== undefined)
  return NAMES.flatMap((name) => {
    const value = filters[name]
    if (!value || (name === 'status' && (value === 'pending' || value === 'settled'))) return []
    return [{ name, words: `${LABELS[name]}: ${choices[name].get(value) ?? value}` }]
  })
}

type Props = { filters: Filters; rows: Row[]; onChange: (filters: Filters) => void }

export function FilterPanel({ filters, rows, onChange }: Props): ReactElement {
  const choices = useChoices(filters, rows, true)
  const [grouped, setGrouped] = usePreference('group-by-session')
  return (
    <div className="grid grid-cols-2 items-end gap-2 pt-1 text-xs">
      {NAMES.map((name) => (
        <Field key={name} label={LABELS[name]}>
          <Select
            value={filters[name] ?? ''}
            onChange={(event) => onChange(readFilters({ ...filters, [name]: event.target.value }))}
          >
            <option value="">{name === 'status' ? pending : 'Any'}</option>
            <Options of={choices[name]} />
          </Select>
        </Field>
      ))}
      <Switch
        label="Group by session"
        checked={grouped}
        onChange={() => setGrouped(!grouped)}
        className="mb-1 items-center! *:mt-0"
      />
    </div>
  )
}
