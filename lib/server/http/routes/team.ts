import * as policy from '../../../contract/policy.ts'
import * as restore from '../../../contract/restore.ts'
import * as signIn from '../../../contract/sign-in-methods.ts'
import * as operations from '../../../contract/team.ts'
import { getSignInMethods, setPasswords } from '../../services/people/sign-in-methods.ts'
import { confirmRestored, listUnconfirmed, rejectRestored } from '../../services/people/unconfirmed.ts'
import { applyPolicy, dryRunPolicy, getPolicy } from '../../services/team/policy.ts'
import { getTeam, updateTeam } from '../../services/team/settings.ts'
import { createToolRule, deleteToolRule, listToolRules, replaceToolRule } from '../../services/team/tool-rules.ts'
import { type Route, route } from '../route.ts'

export const teamRoutes: Route[] = [
  route(operations.getTeam, ({ ctx }) => getTeam(ctx)),
  route(operations.updateTeam, ({ ctx, actor, body }) => updateTeam(ctx, actor, body)),
  route(operations.listToolRules, ({ ctx, query }) => listToolRules(ctx, query)),
  route(operations.createToolRule, ({ ctx, actor, body }) => createToolRule(ctx, actor, body)),
  route(operations.replaceToolRule, ({ ctx, actor, params, body }) => replaceToolRule(ctx, actor, params.id, body)),
  route(operations.deleteToolRule, ({ ctx, actor, params }) => deleteToolRule(ctx, actor, params.id)),

  route(policy.getPolicy, ({ ctx }) => getPolicy(ctx)),
  route(policy.applyPolicy, ({ ctx, actor, body }) => applyPolicy(ctx, actor, body)),
  route(policy.dryRunPolicy, ({ ctx, actor, body, request }) => dryRunPolicy(ctx, actor, body, request.signal)),

  route(signIn.getSignInMethods, ({ ctx }) => getSignInMethods(ctx)),
  route(signIn.setPasswords, ({ ctx, actor, body }) => setPasswords(ctx, actor, body.passwords)),

  route(restore.listUnconfirmed, ({ ctx }) => listUnconfirmed(ctx)),
  route(restore.confirmRestored, async ({ ctx, actor, body }) => ({
    items: await confirmRestored(ctx, actor, body.ids),
  })),
  route(restore.rejectRestored, async ({ ctx, actor, body }) => ({
    items: await rejectRestored(ctx, actor, body.ids),
  })),
]
