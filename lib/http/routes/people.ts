import * as operations from '../../contract/people.ts'
import { getPerson, listPeople } from '../../services/people/read.ts'
import { type Route, route } from '../route.ts'

export const peopleRoutes: Route[] = [
  route(operations.listPeople, ({ ctx, query }) => listPeople(ctx, query)),
  route(operations.getPerson, ({ ctx, actor, params }) => getPerson(ctx, actor, params.id)),
]
