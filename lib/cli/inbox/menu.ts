import type { Api } from '../../client/api.ts'
import { BeckonError } from '../../contract/errors.ts'
import { denyRequest, getRequest } from '../../contract/request-operations.ts'
import type { BeckonRequest } from '../../contract/requests.ts'
import { CliError } from '../../server/host/cli-error.ts'
import type { Card } from './card.ts'
import type { Form } from './form.ts'
import { Cancelled, type Choice, type Prompts, warn } from './prompts.ts'

/** The request that a person has open, and the note that they have typed. */
export interface OpenRequest {
  api: Api
  prompts: Prompts
  card: Card
  note?: string | undefined
}

/** One entry of a request's menu. It returns the request once a decision has been taken. */
export type Step = Choice<() => Promise<BeckonRequest | undefined>>

export async function askNote(open: OpenRequest): Promise<undefined> {
  open.note = (await open.prompts.type('A note to the agent (optional)', { initial: open.note })).trim() || undefined
}

export const noteStep = (open: OpenRequest): Step => ({
  label: open.note ? 'Change the note' : 'Add a note',
  value: () => askNote(open),
})

export function denyStep(open: OpenRequest): Step {
  const { id, dimension } = open.card.request
  return {
    label: dimension === 'authority' ? 'Deny' : 'Decline',
    hint: 'with a note, if you like',
    value: async () => {
      await askNote(open)
      return open.api.call(denyRequest, { params: { id }, body: { comment: open.note } })
    },
  }
}

/** Calls the server. If it refuses fields of `form`, those are asked for again, and nothing is returned. */
export async function callOrAskAgain<Result>(
  form: Form | undefined,
  prefix: string,
  call: () => Promise<Result>,
): Promise<Result | undefined> {
  // Escape can leave a form half filled in.
  await form?.settle()
  try {
    return await call()
  } catch (error) {
    if (error instanceof BeckonError && (await form?.mend(error.errors, prefix))) return undefined
    throw error
  }
}

/** The request is no longer what its card shows. */
export class Changed extends Error {}

async function hasChanged({ api, card: { request } }: OpenRequest): Promise<boolean> {
  const now = await api.call(getRequest, { params: { id: request.id } }).catch(() => request)
  return now.revision !== request.revision
}

/** Offers the steps until one decides. Escape leaves a step, and then the menu. A refusal or an outage loses no entry. */
export async function runMenu(open: OpenRequest, steps: () => Step[]): Promise<BeckonRequest | undefined> {
  for (;;) {
    const step = await open.prompts.pick<Step['value'] | null>('What now?', [
      ...steps(),
      { label: 'Leave it for later', value: null },
    ])
    if (!step) return undefined
    try {
      const decided = await step()
      if (decided) return decided
    } catch (error) {
      if (error instanceof BeckonError && error.code === 'conflict' && (await hasChanged(open)))
        throw new Changed(error.message)
      if (error instanceof BeckonError || error instanceof CliError) warn(error.message)
      else if (!(error instanceof Cancelled)) throw error
    }
  }
}
