export const RUNNER_NAMES = ['claude-code', 'codex', 'gemini', 'cursor'] as const
export type RunnerName = (typeof RUNNER_NAMES)[number]
