import type { ReactElement } from 'react'
import { Checkbox, Field, Select } from '@/components/ui'
import { DAY_SECONDS } from '@/lib/contract/common'
import { memoryKindSchema } from '@/lib/contract/requests'
import { CARD } from '@/lib/core/wording/card-words'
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
              {memoryKindSchema.options.map((kind) => (
                <option key={kind} value={kind}>
                  A {kind}
                </option>
              ))}
            </Select>
          </Field>
          <Field label="Keep for">
            <Select
              value={value.ttl_seconds ?? ''}
              onChange={(event) => onChange({ ...value, ttl_seconds: Number(event.target.value) || undefined })}
            >
              <option value="">No time limit</option>
              {[1, 7, 30, 365].map((days) => (
                <option key={days} value={days * DAY_SECONDS}>
                  {days === 1 ? '1 day' : `${days} days`}
                </option>
              ))}
            </Select>
          </Field>
        </div>
      )}
    </div>
  )
}
