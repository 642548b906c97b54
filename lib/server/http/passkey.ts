import { BeckonError } from '../../contract/errors.ts'
import type { Operation } from '../../contract/operation.ts'
import { type Assertion, assertionSchema, PASSKEY_HEADER, signingSchema } from '../../contract/passkeys.ts'
import { digest } from '../../core/proof/digest.ts'
import { PasskeyNeeded } from '../services/passkeys/require.ts'
import { takeTouch, withChallenge } from '../services/passkeys/touch.ts'
import { requireSameOrigin } from './credentials.ts'
import type { Route, RouteCall } from './route.ts'

/** The origin of the page that is calling, which is one of Beckon's own. */
export function pageOrigin({ ctx, request }: Pick<RouteCall<Operation>, 'ctx' | 'request'>): string {
  requireSameOrigin(request, ctx.publicUrl)
  const origin = request.headers.get('origin') ?? ctx.publicUrl
  if (!URL.canParse(origin)) throw new BeckonError('unreadable', 'The Origin header is no address.')
  return origin
}

function readAssertion(header: string): Assertion {
  try {
    return assertionSchema.parse(JSON.parse(header))
  } catch {
    throw new BeckonError(
      'unreadable',
      `${PASSKEY_HEADER} must be ${signingSchema.options.join(', ')}, or a WebAuthn assertion as JSON.`,
    )
  }
}

/** Runs a route for a page that can use passkeys. A touch is good for one call: the same caller, path and input. */
export async function handleWithPasskey(route: Route, call: RouteCall<Operation>, header: string): Promise<unknown> {
  const { ctx, actor, params, query, body } = call
  if (actor?.type !== 'person') return route.handle(call)
  const { method, path } = route.operation
  const origin = pageOrigin(call)
  const occasion = { origin, purpose: digest({ caller: actor.credentialId, method, path, params, query, body }) }
  const signing = signingSchema.safeParse(header).data
  const touch = signing ? undefined : (await takeTouch(ctx, occasion, readAssertion(header), actor.id)).touch
  try {
    return await route.handle({ ...call, actor: { ...actor, passkey: { origin, signing, touch } } })
  } catch (error) {
    throw error instanceof PasskeyNeeded ? await withChallenge(ctx, actor, occasion, error) : error
  }
}
