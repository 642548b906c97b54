import * as operations from '../../contract/insights.ts'
import { getInsights } from '../../services/insights/figures.ts'
import { getAgentHistory } from '../../services/insights/history.ts'
import { type Route, route } from '../route.ts'

export const insightsRoutes: Route[] = [
  route(operations.getInsights, ({ ctx, query }) => getInsights(ctx, query)),
  route(operations.getAgentHistory, ({ ctx, params, query }) => getAgentHistory(ctx, params.id, query.range)),
]
