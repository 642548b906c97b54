'use client'

import { useSearchParams } from 'next/navigation'

export type UrlFilters<Name extends string> = Partial<Record<Name, string>>

/** The named parts of the address's query, and the way to change some. An empty value removes its filter. */
export function useUrlFilters<Name extends string>(
  names: readonly Name[],
): [filters: UrlFilters<Name>, change: (changes: UrlFilters<Name>) => void] {
  const search = useSearchParams()
  const given = names.flatMap((name) => (search.get(name) ? [[name, search.get(name)]] : []))
  function change(changes: UrlFilters<Name>): void {
    const url = new URL(location.href)
    for (const [name, value] of Object.entries<string | undefined>(changes)) {
      if (value) url.searchParams.set(name, value)
      else url.searchParams.delete(name)
    }
    if (url.href !== location.href) history.pushState(null, '', url)
  }
  return [Object.fromEntries(given), change]
}
