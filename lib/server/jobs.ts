import type { Job } from './scheduler.ts'

export const JOBS: Job[] = []
