'use client'

import { useSearchParams } from 'next/navigation'
import { useState } from 'react'

/** State that is mirrored in the address, so that a reload or a link keeps it. Empty means absent. */
export function useParam(name: string): [string, (value: string) => void] {
  const [value, setValue] = useState(useSearchParams().get(name) ?? '')
  function set(next: string): void {
    const url = new URL(location.href)
    if (next) url.searchParams.set(name, next)
    else url.searchParams.delete(name)
    history.replaceState(null, '', url)
    setValue(next)
  }
  return [value, set]
}
