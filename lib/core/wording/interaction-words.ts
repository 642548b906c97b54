import type { Interaction, Trigger } from '../../contract/skills.ts'

const TRIGGER_LABELS: Record<Trigger, string> = {
  'before-start': 'Before it starts',
  'on-phase': 'Review',
  'on-demand': 'While it runs',
  'on-confirmation': 'Before it acts',
}

const PHASE_KIND_LABELS = new Map([
  ['review_gate', 'Review gate'],
  ['pre_side_effect', 'Ahead of a side effect'],
  ['checkpoint', 'Checkpoint'],
  ['approval', 'Sign-off'],
])

/** Where in which skill a request stands, and what hangs on it: two lines for its card. */
export function describeInteraction(interaction: Interaction): [place: string, stakes: string] {
  const { skill, trigger, phase, phase_kind, on_skip, confirms } = interaction
  const kind = PHASE_KIND_LABELS.get(phase_kind ?? '') ?? TRIGGER_LABELS[trigger]
  const place = [`Skill ${[skill.id, skill.version ?? []].flat().join(' ')}`, phase && `Phase ${phase}`, kind]
  const stakes = [
    confirms && `The skill calls this ${confirms.proposed_action}, on ${confirms.target_resource}.`,
    on_skip === 'abort' ? 'If you decline, the skill stops.' : 'If you decline, the skill goes on without it.',
  ]
  return [place.filter(Boolean).join(' · '), stakes.filter(Boolean).join(' ')]
}
