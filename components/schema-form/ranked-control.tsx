import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import { Button, RevealedText } from '@/components/ui'
import { ranking } from '@/lib/core/forms/read-leaf'
import { jsonKey } from '@/lib/core/json-schema/json'
import { type ControlProps, useSchemaForm } from './context'
import { OptionalGroup } from './optional-group'
import { DROP_MARK, Grip, useReorder } from './reorder'

export function RankedControl({ field, ...props }: ControlProps<'ranked'>): ReactElement {
  const { node } = props
  const { change, places, showMore } = useSchemaForm()
  const options = ranking(field.options, node.draft.kind === 'ranked' ? node.draft.picked : [])
  const reorder = useReorder(
    options,
    (index) => options[index]?.label ?? '',
    (ordered) => change(node, { kind: 'ranked', picked: ordered.map(({ value }) => jsonKey(value)) }),
  )
  const cut = field.maxItems < options.length ? ` Only the first ${field.maxItems} are sent.` : ''
  return (
    <OptionalGroup {...props} note={`Drag, or use the arrows, to put these in order.${cut}`}>
      <ol className="divide-y rounded-md border">
        {options.slice(0, places).map(({ value, label, description }, index) => (
          <li
            key={jsonKey(value)}
            className={clsx(
              'flex cursor-grab items-center gap-2 py-1 pr-1 pl-2',
              DROP_MARK,
              index >= field.maxItems && 'text-muted',
            )}
            {...reorder.rowProps(index)}
            {...reorder.dragProps(index)}
          >
            <Grip />
            <span aria-hidden className="min-w-4 text-center text-muted text-xs tabular-nums">
              {index < field.maxItems && index + 1}
            </span>
            <span className="min-w-0 flex-1 wrap-anywhere">
              <RevealedText text={label} />
              {description && (
                <span className="block text-muted text-xs">
                  <RevealedText text={description} />
                </span>
              )}
            </span>
            <span className="flex">{reorder.buttons(index)}</span>
          </li>
        ))}
      </ol>
      {options.length > places && (
        <Button className="mt-2" onClick={showMore}>
          Show more options ({options.length - places} left)
        </Button>
      )}
    </OptionalGroup>
  )
}
