'use client'

import { useQuery } from '@tanstack/react-query'
import { ArrowRight, History } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { operationQuery } from '@/components/queries/api'
import { Badge, Button, FieldError, RevealedText } from '@/components/ui'
import { type Difference, DRY_RUN, dryRunPolicy, type PolicyChange } from '@/lib/contract/policy'
import { plural } from '@/lib/core/wording/grammar'
import { describeReplay, isLoosened, OUTCOME_LABELS } from '@/lib/core/wording/policy-words'

function DifferenceRow({ difference }: { difference: Difference }): ReactElement {
  const { summary, agent, count, from, to } = difference
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3 py-2">
      <div className="wrap-anywhere min-w-0 flex-1 basis-52">
        <p className="font-mono text-code">
          <RevealedText text={summary} />
        </p>
        <p className="text-muted text-xs">
          <RevealedText text={agent.name} /> · {plural(count, 'call')}
        </p>
      </div>
      <span className="flex items-center gap-1.5 text-muted text-xs">
        {OUTCOME_LABELS[from]}
        <ArrowRight role="img" aria-label="becomes" className="size-3.5" />
        <Badge tone={isLoosened(difference) ? 'warning' : 'neutral'}>{OUTCOME_LABELS[to]}</Badge>
      </span>
    </li>
  )
}

/** Replays recent calls under `change` when asked. An edit puts the result away, since it no longer holds. */
export function DryRun({ change }: { change: PolicyChange | undefined }): ReactElement {
  const [tried, setTried] = useState<string>()
  const isCurrent = change !== undefined && tried === JSON.stringify(change)
  const { data, error, isFetching, refetch } = useQuery({
    ...operationQuery(dryRunPolicy, { body: change ?? {} }),
    ...{ enabled: isCurrent, meta: { live: false }, gcTime: 0, refetchOnWindowFocus: false },
  })
  const result = isCurrent && !error ? data : undefined
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button
          icon={History}
          disabled={!change}
          busy={isFetching}
          onClick={() => (isCurrent ? refetch() : setTried(JSON.stringify(change)))}
        >
          Dry run
        </Button>
        <p role="status" className={result ? 'min-w-0 flex-1 basis-56' : 'min-w-0 flex-1 basis-56 text-muted text-xs'}>
          {result ? describeReplay(result) : `Tries this on the last ${DRY_RUN.days} days of calls, and saves nothing.`}
        </p>
      </div>
      <FieldError>{isCurrent ? error?.message.replace(/^tool_rules\.\d+\./, '') : undefined}</FieldError>
      {result?.trimmed.map((sentence) => (
        <p key={sentence} className="text-warning">
          {sentence}.
        </p>
      ))}
      {result && result.differences.length > 0 && (
        <ul
          aria-label="Calls decided differently"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it holds no control, and must still scroll by keyboard
          tabIndex={0}
          className="max-h-56 divide-y overflow-y-auto rounded-lg border"
        >
          {result.differences.map((difference) => (
            <DifferenceRow key={`${difference.agent.id} ${difference.call_id}`} difference={difference} />
          ))}
        </ul>
      )}
    </div>
  )
}
