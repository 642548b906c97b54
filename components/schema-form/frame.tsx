import { clsx } from 'clsx'
import { type ReactElement, type ReactNode, type Ref, useId } from 'react'
import { Button, FieldError, RevealedText } from '@/components/ui'
import { UNSET } from '@/lib/core/forms/to-draft'
import { type NodeProps, useSchemaForm } from './context'

type ActionProps = { children: ReactNode; about: string; pressed?: boolean; quiet?: boolean; onClick: () => void }

/** A small button beside a label. A `quiet` one shows only while its field is in use. */
export function Action({ children, about, pressed, quiet, onClick }: ActionProps): ReactElement {
  return (
    <Button
      variant="ghost"
      size="sm"
      aria-pressed={pressed}
      onClick={onClick}
      className={clsx(
        'aria-pressed:bg-accent-soft aria-pressed:text-accent-ink',
        quiet && !pressed && 'opacity-0 group-focus-within/field:opacity-100 group-hover/field:opacity-100',
      )}
    >
      {children}
      <span className="sr-only"> {about}</span>
    </Button>
  )
}

type FrameProps = NodeProps & {
  /** The control's own small buttons. */
  tools?: ReactNode
  /** A line under the control, such as how its text was read. */
  note?: ReactNode
}

function Label({ node, bare }: NodeProps): ReactElement {
  return (
    <span className={bare ? 'sr-only' : 'font-medium wrap-anywhere'}>
      <RevealedText text={node.label} />
    </span>
  )
}

/** All but the label and the control. The buttons come last, so that Tab reaches the control first. */
function Surround(props: FrameProps & { id: string; children: ReactNode }): ReactElement {
  const { node, bare, actions, tools, note, id, children } = props
  const { change, errors } = useSchemaForm()
  const error = errors.get(node)
  const isNull = node.draft.kind === 'null'
  return (
    <>
      {!bare && !node.required && <span className="col-start-2 row-start-1 text-muted text-xs">Optional</span>}
      <p
        id={`${id}-hint`}
        className="col-span-full mb-1.5 whitespace-pre-line text-muted text-xs wrap-anywhere empty:hidden"
      >
        {node.field.description && <RevealedText text={node.field.description} />}
      </p>
      <div className="col-span-full min-w-0">{children}</div>
      <div id={`${id}-notes`} className="col-span-full mt-1.5 space-y-1 whitespace-pre-line wrap-anywhere empty:hidden">
        {note && <p className="text-muted text-xs">{note}</p>}
        <FieldError>{error && <RevealedText text={error} />}</FieldError>
      </div>
      <div className={clsx('col-start-3 flex justify-end gap-0.5 empty:hidden', !bare && 'row-start-1')}>
        {tools}
        {node.field.nullable && (
          <Action
            about={`for ${node.label}`}
            pressed={isNull}
            onClick={() => change(node, isNull ? UNSET : { kind: 'null' })}
          >
            None
          </Action>
        )}
        {actions}
      </div>
    </>
  )
}

const GRID = 'grid min-w-0 grid-cols-[minmax(0,auto)_auto_1fr] content-start items-center gap-x-2'
const labelCell = (bare?: boolean): string => (bare ? 'sr-only' : 'col-start-1 row-start-1 flex min-h-7 items-center')

type InputAttributes = {
  id: string
  'aria-describedby': string
  'aria-invalid'?: true
  'aria-required': boolean
}

/** The label, hint, error and buttons around one input. */
export function InputFrame(props: FrameProps & { children: (input: InputAttributes) => ReactNode }): ReactElement {
  const { node, bare, children } = props
  const id = useId()
  const invalid = useSchemaForm().errors.has(node) || undefined
  return (
    <div className={clsx(GRID, 'group/field')} data-invalid={invalid}>
      <label htmlFor={id} className={labelCell(bare)}>
        <Label node={node} bare={bare} />
      </label>
      <Surround {...props} id={id}>
        {children({
          id,
          'aria-describedby': `${id}-hint ${id}-notes`,
          'aria-invalid': invalid,
          'aria-required': node.required,
        })}
      </Surround>
    </div>
  )
}

type GroupProps = FrameProps & { radios?: boolean; ref?: Ref<HTMLFieldSetElement>; children: ReactNode }

/** The same around several controls. */
export function GroupFrame({ radios, ref, ...props }: GroupProps): ReactElement {
  const { node, bare } = props
  const id = useId()
  const invalid = useSchemaForm().errors.has(node) || undefined
  const asRadios = {
    role: 'radiogroup',
    'aria-labelledby': id,
    'aria-invalid': invalid,
    'aria-required': node.required,
  }
  return (
    <fieldset
      ref={ref}
      aria-describedby={`${id}-hint ${id}-notes`}
      data-invalid={invalid}
      className={GRID}
      {...(radios && asRadios)}
    >
      {/* Only a floated legend takes part in its fieldset's grid. */}
      <legend id={id} className={clsx('float-left', labelCell(bare))}>
        <Label node={node} bare={bare} />
      </legend>
      <Surround {...props} id={id} />
    </fieldset>
  )
}

export const NULL_NOTE = 'None: sent as null'

/** Sets the fields of a group in from its label. */
export const INSET = 'border-l-2 pl-3 sm:pl-4'
