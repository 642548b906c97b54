import type { BeckonRequest } from '../contract/requests.ts'
import type { Api, WaitOptions } from './api.ts'
import { cancelRequest, getRequest } from './routes.ts'

/** Best effort: the caller is already leaving, and a request that stays behind grants nothing and expires. */
export async function withdraw(api: Api, id: string): Promise<void> {
  await api.call(cancelRequest, { params: { id } }).catch(() => undefined)
}

/** `first` again, as soon as it is settled or the wait is over. */
export const waitForRequest = (api: Api, first: BeckonRequest, options: WaitOptions = {}): Promise<BeckonRequest> =>
  api.poll(first, {
    ...options,
    read: (wait) => api.call(getRequest, { params: { id: first.id }, query: { wait }, signal: options.signal }, wait),
    isPending: ({ status }) => status === 'pending',
    expiresAt: Date.parse(first.expires_at),
  })
