import { afterAll, vi } from 'vitest'

// Test files share a process, so each leaves it as it was found.
afterAll(() => void vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals())
