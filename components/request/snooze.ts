const MINUTE = 60_000
/** A snoozed request comes back in time to be decided. */
const MARGIN_MS = 2 * MINUTE

/** The times on offer. The first that would pass the deadline becomes "just before" it. */
export function snoozeChoices(now: Date, deadline: Date): { label: string; until: Date }[] {
  const after = (minutes: number): Date => new Date(now.getTime() + minutes * MINUTE)
  const choices = [
    { label: 'For 15 minutes', until: after(15) },
    { label: 'For 1 hour', until: after(60) },
    { label: 'For 4 hours', until: after(240) },
    { label: 'Until tomorrow morning', until: new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1, 9) },
  ]
  const latest = new Date(deadline.getTime() - MARGIN_MS)
  const fitting = choices.filter(({ until }) => until <= latest)
  if (fitting.length === choices.length || latest <= after(1)) return fitting
  return [...fitting, { label: 'Until just before the deadline', until: latest }]
}
