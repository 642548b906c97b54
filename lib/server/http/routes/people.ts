import * as operations from '../../../contract/people.ts'
import { endAway, setAway } from '../../services/people/away.ts'
import { getPerson, listPeople } from '../../services/people/read.ts'
import { putProfile, updatePerson } from '../../services/people/update.ts'
import { type Route, route } from '../route.ts'

export const peopleRoutes: Route[] = [
  route(operations.listPeople, ({ ctx, query }) => listPeople(ctx, query)),
  route(operations.getPerson, ({ ctx, actor, params }) => getPerson(ctx, actor, params.id)),
  route(operations.updatePerson, ({ ctx, actor, params, body }) => updatePerson(ctx, actor, params.id, body)),
  route(operations.putProfile, ({ ctx, actor, params, body }) => putProfile(ctx, actor, params.id, body)),
  route(operations.setAway, ({ ctx, actor, params, body }) => setAway(ctx, actor, params.id, body)),
  route(operations.endAway, ({ ctx, actor, params }) => endAway(ctx, actor, params.id)),
]
