import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import { AS_TYPED, controlClass, Input, RevealedText, Textarea } from '@/components/ui'
import { isOneWord } from '@/lib/core/forms/scalar-shapes'
import { UNSET } from '@/lib/core/forms/to-draft'
import { splitHidden } from '@/lib/core/wording/reveal'
import { type ControlProps, useSchemaForm } from './context'
import { Action, InputFrame, NULL_NOTE } from './frame'

const INPUT_MODES: Record<string, 'email' | 'url'> = { email: 'email', uri: 'url', url: 'url' }
const EXAMPLES: Record<string, string> = { email: 'name@example.com', uri: 'https://', duration: 'PT30M' }
const MOST_REVEALED = 500

export function TextControl({ field, ...props }: ControlProps<'text'>): ReactElement {
  const { node } = props
  const { change } = useSchemaForm()
  const text = node.draft.kind === 'text' ? node.draft.text : undefined
  const secret = field.format === 'password'
  const isEmpty = text === ''

  const onChange = ({ target }: { target: { value: string } }): void => {
    // A paste often brings a space along, which nobody could see in a refused address.
    const value = isOneWord(field.format) ? target.value.trim() : target.value
    // A text area knows only line feeds, and an edit must not rewrite the line ends of a whole file.
    const typed = text?.includes('\r\n') ? value.replaceAll('\n', '\r\n') : value
    change(node, typed !== '' || field.default === '' ? { kind: 'text', text: typed, secret } : UNSET)
  }
  const status = isEmpty ? 'Empty: sent as ""' : node.draft.kind === 'null' ? NULL_NOTE : undefined
  const format = field.format ?? ''
  const box = {
    value: text?.replace(/\r\n?/g, '\n') ?? '',
    onChange,
    placeholder: status ?? field.placeholder ?? (Object.hasOwn(EXAMPLES, format) ? EXAMPLES[format] : undefined),
  }
  const tools = field.allowsEmpty && !text && (
    <Action
      quiet
      about={`text for ${node.label}`}
      pressed={isEmpty}
      onClick={() => change(node, isEmpty ? UNSET : { kind: 'text', text: '' })}
    >
      Empty
    </Action>
  )
  const hidesSigns =
    text && !secret && text.length <= MOST_REVEALED && splitHidden(box.value).some((part) => part.hidden)

  return (
    <InputFrame {...props} tools={tools} note={hidesSigns && <RevealedText text={box.value} />}>
      {(input) => {
        if (secret) return <Input {...input} {...box} type="password" autoComplete="off" />
        if (field.multiline) return <Textarea {...input} {...box} />
        // An input would cut off a long command and drop the line breaks of pasted text. This grows instead.
        return (
          <textarea
            {...input}
            {...box}
            rows={1}
            data-enter-submits={!box.value.includes('\n') || undefined}
            inputMode={Object.hasOwn(INPUT_MODES, format) ? INPUT_MODES[format] : undefined}
            {...AS_TYPED}
            autoCorrect="off"
            className={clsx(controlClass, 'field-sizing-content block max-h-96 resize-none py-[5px] touch:py-[9px]')}
          />
        )
      }}
    </InputFrame>
  )
}
