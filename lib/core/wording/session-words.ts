export const PLAN_OPTIONS = [
  { value: 'approve', label: 'Approve the plan' },
  { value: 'revise', label: 'Send it back' },
]
