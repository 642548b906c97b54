import { createContext, type ReactElement, type ReactNode, use } from 'react'
import type { FormNode } from '@/lib/core/forms/read-form'
import type { Draft, Field, FieldOf } from '@/lib/core/forms/types'

type FormContextValue = {
  change: (node: FormNode, draft: Draft) => void
  errors: Map<FormNode, string>
  /** The nodes that are drawn. A very large form is drawn a part at a time. */
  shown: Set<FormNode>
  /** How many places of a ranking are drawn. */
  places: number
  showMore: () => void
  /** The choice that the number keys pick from. */
  numbered?: FormNode
}

export const FormContext = createContext<FormContextValue>({
  change: () => {},
  errors: new Map(),
  shown: new Set(),
  places: 0,
  showMore: () => {},
})

export const useSchemaForm = (): FormContextValue => use(FormContext)

export type NodeProps = {
  node: FormNode
  /** Something around the field names it already, so its label is only for screen readers. */
  bare?: boolean
  /** Buttons from the list or map that holds the field. */
  actions?: ReactNode
}

export type ControlProps<K extends Field['kind']> = NodeProps & { field: FieldOf<K> }

/** A control that holds other fields is handed the component that draws them, so that imports point one way. */
export type ContainerProps<K extends Field['kind']> = ControlProps<K> & {
  Child: (props: NodeProps) => ReactElement | null
}
