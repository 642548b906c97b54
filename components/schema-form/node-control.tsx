import type { ReactElement } from 'react'
import { ChoiceControl } from './choice-control'
import { ConstControl } from './const-control'
import type { NodeProps } from './context'
import { DateControl } from './date-control'
import { JsonControl } from './json-control'
import { ListControl } from './list-control'
import { MomentControl } from './moment-control'
import { MultiChoiceControl } from './multi-choice-control'
import { NumberControl } from './number-control'
import { ObjectControl } from './object-control'
import { RankedControl } from './ranked-control'
import { TextControl } from './text-control'
import { UnionControl } from './union-control'

export function NodeControl(props: NodeProps): ReactElement | null {
  const { field, draft } = props.node
  // A value that its field cannot hold, as a tool call's arguments may have, is shown as it is.
  if (draft.kind === 'json' || field.kind === 'json') return <JsonControl {...props} />
  switch (field.kind) {
    case 'text':
      return <TextControl {...props} field={field} />
    case 'number':
      return <NumberControl {...props} field={field} />
    case 'date':
      return <DateControl {...props} field={field} />
    case 'moment':
      return <MomentControl {...props} field={field} />
    case 'choice':
      return <ChoiceControl {...props} field={field} />
    case 'multi-choice':
      return <MultiChoiceControl {...props} field={field} />
    case 'ranked':
      return <RankedControl {...props} field={field} />
    case 'const':
      return <ConstControl {...props} field={field} />
    case 'list':
      return <ListControl {...props} field={field} Child={NodeControl} />
    case 'object':
      return <ObjectControl {...props} field={field} Child={NodeControl} />
    case 'union':
      return <UnionControl {...props} field={field} Child={NodeControl} />
    case 'never':
      return <p className="text-muted">The agent’s schema allows no answer at all. Decline, and tell it so.</p>
    case 'confirm':
      return null
  }
}
