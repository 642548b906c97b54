import type { ReactElement } from 'react'
import { Checkbox, Field, Options, Select } from '@/components/ui'
import { DAY_SECONDS } from '@/lib/contract/common'
import { memoryKindSchema } from '@/lib/contract/requests'
import { CARD } from '@/lib/core/wording/card-words'
import { plural } from '@/lib/core/wording/grammar'
import type { CardDraft } from './draft'

type Props = { value: CardDraft['remember']; onChange: (value: CardDraft['remember']) => void }

export function Remember({ value, onChange }: Props): ReactElement {
  return (
    <div className="space-y-2">
      <Checkbox
        label={CARD.remember}
        hint={CARD.rememberHint}
        checked={value !== undefined}
        onChange={() => onChange(value ? undefined : { kind: 'preference' })}
      />
      {value && (
        <div className="grid max-w-sm grid-cols-2 gap-3 pl-6.5">
          <Field label="Keep as">
            <Select
              value={value.kind}
              onChange={(event) => onChange({ ...value, kind: memoryKindSchema.parse(event.target.value) })}
            >
              <Options of={memoryKindSchema.options.map((kind) => [kind, `A ${kind}`])} />
            </Select>
          </Field>
          <Field label="Keep for">
            <Select
              value={value.ttl_seconds ?? ''}
              onChange={(event) => onChange({ ...value, ttl_seconds: Number(event.target.value) || undefined })}
            >
              <option value="">No time limit</option>
              <Options of={[1, 7, 30, 365].map((days) => [days * DAY_SECONDS, plural(days, 'day')])} />
            </Select>
          </Field>
        </div>
      )}
    </div>
  )
}
