/** The Playwright tests that `npm test` runs, each by a part of its title. All others are in `npm run test:slow`. */
export const JOURNEYS = [
  // Getting in
  'the set-up link makes the first admin',
  'a page runs under a strict policy',
  // Answering and approving
  'a newcomer goes from the empty inbox to a first answer',
  'a form with every kind of control',
  'the card shows who, what, the stakes',
  'an edit shows before and after',
  'under a two-person rule the second person sees',
  'a request settled elsewhere says by whom',
  'an agent’s text loads nothing',
  'a whole inbox is cleared by keyboard',
  'on a phone, a link leads through sign-in',
  'from a phone, a session’s plan is approved',
  // Authority and its record
  'a guarded push waits for approval',
  'an auditor follows a receipt',
  // The agent's side
  'client asks, the form appears without a reload',
  'a session gets its context, works unasked',
  'ask prints the answer alone',
  'run runs the edit in place of the original',
  // No browser or server, so next to no time
  'manual.spec.ts',
  'journeys.spec.ts',
]
