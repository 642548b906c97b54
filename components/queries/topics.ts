import type { Signal, Topic } from '@/lib/contract/live.ts'

/** The queries that depend on each topic, by how their paths begin. A query that no row names follows every signal. */
const DEPENDENTS: Record<Topic, string[]> = {
  request: ['/requests', '/agents', '/receipts', '/sessions'],
  call: ['/agents', '/grants', '/receipts', '/sessions'],
  task: ['/agents'],
  grant: ['/grants', '/receipts', '/agents/:id/', '/sessions'],
  session: ['/sessions', '/agents', '/grants'],
  agent: ['/agents', '/level-rises', '/requests', '/grants', '/sessions', '/audit', '/team/unconfirmed'],
  person: [
    '/people',
    '/phones',
    '/requests',
    '/agents',
    '/grants',
    '/memories',
    '/invitations',
    '/notifications',
    '/deliveries',
    '/slack',
    '/team/unconfirmed',
  ],
  invitation: ['/invitations'],
  token: ['/tokens', '/team/unconfirmed'],
  memory: ['/memories'],
  rule: ['/tool-rules', '/policy', '/grants', '/agents/:id/explain', '/requests/:id/preview'],
  team: ['/team', '/policy', '/grants', '/agents/:id/explain', '/requests/:id/preview'],
  key: ['/keys'],
  channel: ['/channels', '/slack', '/deliveries', '/notifications', '/team/unconfirmed'],
  delivery: ['/deliveries'],
  audit: ['/audit'],
}
const NAMED = [...new Set(Object.values(DEPENDENTS).flat())]

/** Whether a signal calls for reading a query again. One about a single request, grant or agent ignores the others. */
export function isOutdatedBy(queryKey: readonly unknown[], { topic, id, agent_id }: Signal): boolean {
  const [path, input] = queryKey as [string, { params?: { id?: string } }?]
  const isUnder = (start: string): boolean => path.startsWith(start)
  if (!DEPENDENTS[topic].some(isUnder)) return !NAMED.some(isUnder)
  const ofItsKind = topic !== 'person' && isUnder(`/${topic}s/:id`)
  const subject = ofItsKind ? id : isUnder('/agents/:id') && agent_id
  return !subject || subject === input?.params?.id
}
