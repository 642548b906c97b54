'use client'

import type { UseInfiniteQueryResult } from '@tanstack/react-query'
import { type Agent, listAgents } from '@/lib/contract/agents.ts'
import { listPeople, type Person } from '@/lib/contract/people.ts'
import { type ReadOptions, useList } from './api.ts'

/** The largest page that the API gives, for a list that is picked from or looked up in. */
export const WHOLE_LIST = { query: { limit: 1000 } }

export const usePeople = (options?: ReadOptions): UseInfiniteQueryResult<Person[]> =>
  useList(listPeople, WHOLE_LIST, options)

export const useAgents = (options?: ReadOptions): UseInfiniteQueryResult<Agent[]> =>
  useList(listAgents, WHOLE_LIST, options)

/** Whether a request can go to this person, and so whether they can own an agent or stand in. */
export const takesRequests = ({ active, role }: Person): boolean => active && role !== 'auditor'
