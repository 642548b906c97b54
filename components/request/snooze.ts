const MINUTE = 60_000

/** The times on offer before the deadline. The server brings any of them forward, to leave time to decide. */
export function snoozeChoices(now: Date, deadline: Date): { label: string; until: Date }[] {
  const after = (minutes: number): Date => new Date(now.getTime() + minutes * MINUTE)
  const choices = [
    { label: 'For 15 minutes', until: after(15) },
    { label: 'For 1 hour', until: after(60) },
    { label: 'For 4 hours', until: after(240) },
    { label: 'Until 9:00 tomorrow', until: new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1, 9) },
  ]
  const fitting = choices.filter(({ until }) => until < deadline)
  return fitting.length === choices.length
    ? fitting
    : [...fitting, { label: 'Until just before the deadline', until: deadline }]
}
