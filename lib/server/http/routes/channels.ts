import * as channels from '../../../contract/channels.ts'
import * as notifications from '../../../contract/notifications.ts'
import * as slack from '../../../contract/slack.ts'
import { deleteChannel, updateChannel } from '../../services/channels/change.ts'
import { createChannel } from '../../services/channels/create.ts'
import { getChannel, listChannels } from '../../services/channels/read.ts'
import { listDeliveries, retryDelivery } from '../../services/deliveries/list.ts'
import { testChannel } from '../../services/deliveries/send-test.ts'
import { obtainPushKey, subscribeToPush } from '../../services/notifications/push.ts'
import { getNotificationSettings, replaceNotificationSettings } from '../../services/notifications/settings.ts'
import { addSlackChannel, getSlack, setUpSlack } from '../../services/slack/app.ts'
import { startSlackLink, unlinkSlack } from '../../services/slack/links.ts'
import { type Route, route } from '../route.ts'

export const channelRoutes: Route[] = [
  route(channels.listChannels, ({ ctx, actor, query }) => listChannels(ctx, actor, query)),
  route(channels.createChannel, ({ ctx, actor, body }) => createChannel(ctx, actor, body)),
  route(channels.getChannel, ({ ctx, actor, params }) => getChannel(ctx, actor, params.id)),
  route(channels.updateChannel, ({ ctx, actor, params, body }) => updateChannel(ctx, actor, params.id, body)),
  route(channels.deleteChannel, ({ ctx, actor, params }) => deleteChannel(ctx, actor, params.id)),
  route(channels.testChannel, ({ ctx, actor, params }) => testChannel(ctx, actor, params.id)),
  route(channels.listDeliveries, ({ ctx, actor, query }) => listDeliveries(ctx, actor, query)),
  route(channels.retryDelivery, ({ ctx, actor, params }) => retryDelivery(ctx, actor, params.id)),
  route(notifications.getNotificationSettings, ({ ctx, actor }) => getNotificationSettings(ctx, actor)),
  route(notifications.replaceNotificationSettings, ({ ctx, actor, body }) =>
    replaceNotificationSettings(ctx, actor, body),
  ),
  route(notifications.obtainPushKey, ({ ctx }) => obtainPushKey(ctx)),
  route(notifications.subscribeToPush, ({ ctx, actor, body }) => subscribeToPush(ctx, actor, body)),
  route(slack.getSlack, ({ ctx, actor }) => getSlack(ctx, actor)),
  route(slack.setUpSlack, ({ ctx, actor, body }) => setUpSlack(ctx, actor, body)),
  route(slack.addSlackChannel, ({ ctx, actor, body }) => addSlackChannel(ctx, actor, body)),
  route(slack.startSlackLink, ({ ctx, actor }) => startSlackLink(ctx, actor)),
  route(slack.unlinkSlack, ({ ctx, actor }) => unlinkSlack(ctx, actor)),
]
