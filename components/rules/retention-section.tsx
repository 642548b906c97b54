'use client'

import { type ReactElement, useState } from 'react'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useAction, useOperation } from '@/components/queries/api'
import { ConfirmAction } from '@/components/shared/confirm-action'
import { Card, Field, QueryState, Section, Select, toast, toastError } from '@/components/ui'
import { getTeam, updateTeam } from '@/lib/contract/team'
import { plural } from '@/lib/core/wording/grammar'

const OFFERED = [7, 30, 90, 180, 365, 730, 2555]

const describeDays = (days: number): string => (days % 365 === 0 ? plural(days / 365, 'year') : plural(days, 'day'))

function Retention({ days }: { days: number | null }): ReactElement {
  const canAdminister = useCanAdminister()
  const [shorter, setShorter] = useState<number | null>(null)
  const saved = (): void => toast('Retention saved.')
  const update = useAction(updateTeam, { onSuccess: saved, onError: toastError })
  const expected = { retention_days: days }
  function choose(chosen: number | null): void {
    if (chosen !== null && chosen < (days ?? Infinity)) setShorter(chosen)
    else update.mutate({ body: { retention_days: chosen, expected } })
  }
  return (
    <>
      <Field
        label="Keep the text of requests and calls"
        hint="After that it is erased, as by a request’s Erase button. Who decided what stays, and receipts and the chain still verify. Events sealed by Beckon 0.1.0 keep their text."
      >
        <Select
          disabled={!canAdminister}
          value={days ?? ''}
          onChange={({ target }) => choose(Number(target.value) || null)}
        >
          <option value="">For ever</option>
          {[...new Set([...OFFERED, days ?? []].flat())]
            .sort((a, b) => a - b)
            .map((each) => (
              <option key={each} value={each}>
                For {describeDays(each)}
              </option>
            ))}
        </Select>
      </Field>
      {shorter !== null && (
        <ConfirmAction
          danger
          title={`Erase all that is older than ${describeDays(shorter)}?`}
          description="Older requests and calls lose their text, arguments and answers at once, with the answers kept from them. This cannot be undone."
          confirmLabel="Erase by age"
          operation={updateTeam}
          input={{ body: { retention_days: shorter, expected } }}
          onDone={saved}
          onClose={() => setShorter(null)}
        />
      )}
    </>
  )
}

export function RetentionSection(): ReactElement {
  return (
    <Section title="Retention">
      <Card>
        <QueryState query={useOperation(getTeam, {})}>{(team) => <Retention days={team.retention_days} />}</QueryState>
      </Card>
    </Section>
  )
}
