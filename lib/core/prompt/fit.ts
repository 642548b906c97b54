/** A part of the prompt that grows with what is stored. */
export interface Listing {
  heading: string
  /** Most important first. */
  entries: string[]
  /** How many exist, which may be more than were loaded. */
  total: number
  empty: string
  leftOut(count: number): string
}

function render({ heading, total, empty, leftOut }: Listing, shown: string[]): string {
  const missing = total - shown.length
  return [heading, ...shown, ...(total === 0 ? [empty] : []), ...(missing > 0 ? [leftOut(missing)] : [])].join('\n')
}

/**
 * Renders the listings in at most `room` characters. They take turns to add an entry, so that none crowds out
 * another, and an entry goes in whole or not at all.
 */
export function fitListings(listings: Listing[], room: number): string[] {
  const parts = listings.map((listing) => ({ listing, shown: [] as string[] }))
  // The note on what is left out is at its longest when nothing is shown.
  let left = room - listings.reduce((sum, listing) => sum + render(listing, []).length, 0)
  const turns = Math.max(...listings.map(({ entries }) => entries.length))
  for (let turn = 0; turn < turns; turn += 1) {
    for (const { listing, shown } of parts) {
      const entry = listing.entries[turn]
      if (entry === undefined || entry.length + 1 > left) continue
      shown.push(entry)
      left -= entry.length + 1
    }
  }
  return parts.map(({ listing, shown }) => render(listing, shown))
}
