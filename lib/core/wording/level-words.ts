import type { LevelCause } from '../../contract/agents.ts'
import type { Level } from '../../contract/common.ts'

export const LEVEL_LABELS: Record<Level, string> = {
  manual: 'Manual',
  semi_auto: 'Semi-auto',
  summary: 'Summary',
  auto: 'Auto',
}

/** What each level lets through, for a person or a model. */
export const LEVEL_MEANINGS: Record<Level, string> = {
  manual: 'Every step asks, even a read. Session and standing grants are suspended.',
  semi_auto: 'Reads, writes inside the project and contained programs go through. Anything else needs a grant or asks.',
  summary:
    'Medium-risk steps within the owner’s authority go through and are reviewed together. High-risk steps need a grant or ask.',
  auto: 'Medium-risk steps within the owner’s authority go through unreviewed. High-risk steps need a grant or ask.',
}

export const LEVEL_CAUSES: Record<LevelCause, string> = {
  failures: 'Failures in a row',
  successes: 'Successes in a row',
  sensitive_path: 'A sensitive path',
  very_low_confidence: 'Very low confidence',
  call_rate: 'Too many calls a minute',
  summary_refused: 'A summary was not approved',
  restored: 'Restored',
  person: 'Set by a person',
}
