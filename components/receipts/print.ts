'use client'

import { useEffect } from 'react'
import { flushSync } from 'react-dom'

/** Paper cannot be unfolded, so whatever the page has folded away is opened before it prints. */
export function useUnfoldedInPrint(): void {
  useEffect(() => {
    function unfold(): void {
      for (const details of document.querySelectorAll<HTMLDetailsElement>('main details')) details.open = true
      flushSync(() => {
        for (const button of document.querySelectorAll<HTMLElement>('main button[aria-expanded=false]')) button.click()
      })
    }
    addEventListener('beforeprint', unfold)
    return () => removeEventListener('beforeprint', unfold)
  }, [])
}
