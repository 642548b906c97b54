'use client'

import { Check, Copy } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { IconButton } from './button'
import { announce, toastError } from './toast'

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): ReactElement {
  const [copied, setCopied] = useState(false)
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text)
    } catch {
      toastError(new Error('The browser allows copying only over HTTPS or on localhost. Select the text and copy it.'))
      return
    }
    announce('Copied')
    setCopied(true)
    setTimeout(() => setCopied(false), 1500)
  }
  return <IconButton icon={copied ? Check : Copy} label={label} onClick={copy} />
}
