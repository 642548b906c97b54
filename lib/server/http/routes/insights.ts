import * as operations from '../../../contract/insights.ts'
import { getInsights } from '../../services/insights/figures.ts'
import { getAgentHistory } from '../../services/insights/history.ts'
import { listSuggestions } from '../../services/insights/suggestions.ts'
import { type Route, route } from '../route.ts'

export const insightsRoutes: Route[] = [
  route(operations.getInsights, ({ ctx, query }) => getInsights(ctx, query)),
  route(operations.listSuggestions, async ({ ctx, actor, query }) => ({
    items: await listSuggestions(ctx, actor, query.agent_id),
  })),
  route(operations.getAgentHistory, ({ ctx, params, query }) => getAgentHistory(ctx, params.id, query.range)),
]
