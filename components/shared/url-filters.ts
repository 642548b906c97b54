'use client'

import { useSearchParams } from 'next/navigation'
import { useEffect, useRef } from 'react'

export type UrlFilters<Name extends string> = Partial<Record<Name, string>>

/** The named parts of the address's query, and the way to change some. An empty value removes its filter. */
export function useUrlFilters<Name extends string>(
  names: readonly Name[],
): [filters: UrlFilters<Name>, change: (changes: UrlFilters<Name>) => void] {
  const search = useSearchParams()
  const given = names.flatMap((name) => (search.get(name) ? [[name, search.get(name)]] : []))
  // The router shows each pushed address in its turn, so `location` can lag behind two quick changes.
  const pushed = useRef<string[]>([])
  useEffect(() => {
    const at = pushed.current.indexOf(search.toString())
    pushed.current = at === -1 ? [] : pushed.current.slice(at + 1)
  }, [search])
  function change(changes: UrlFilters<Name>): void {
    const before = pushed.current.at(-1) ?? new URLSearchParams(location.search).toString()
    const url = new URL(`?${before}`, location.href)
    for (const [name, value] of Object.entries<string | undefined>(changes)) {
      if (value) url.searchParams.set(name, value)
      else url.searchParams.delete(name)
    }
    if (url.searchParams.toString() === before) return
    pushed.current.push(url.searchParams.toString())
    history.pushState(null, '', url)
  }
  return [Object.fromEntries(given), change]
}
