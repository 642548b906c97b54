import { z } from 'zod'
import { BeckonError } from '../../../contract/errors.ts'
import { SLACK_COMMAND } from '../../../contract/slack.ts'
import { toPointer } from '../../../core/json-schema/json.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import { storable } from '../../../core/wording/clip.ts'
import { revealHidden } from '../../../core/wording/reveal.ts'
import type { Context } from '../../context.ts'
import { isDatabaseDown } from '../../db/database-errors.ts'
import { noticeContent } from '../../notify/slack/blocks.ts'
import { INPUT_ACTION, placeProblems, readInputs } from '../../notify/slack/form.ts'
import { formModal, noticeModal } from '../../notify/slack/modal.ts'
import type { Envelope } from '../../notify/slack/sdk.ts'
import { SlackError } from '../../notify/types.ts'
import type { PersonActor } from '../actor.ts'
import { requestUrl } from '../requests/present.ts'
import { type App, callAsBot, requireApp } from './app.ts'
import { type Click, decide, requireOffer } from './decide.ts'
import { findLinked, finishSlackLink } from './links.ts'
import { trackMessage } from './messages.ts'

const text = z.string()
const sealed = text.regex(/^\w+ \S+$/)
const option = z.object({ value: text })
const entry = z.object({
  value: text.nullish(),
  selected_date: text.nullish(),
  selected_time: text.nullish(),
  selected_date_time: z.number().nullish(),
  selected_option: option.nullish(),
  selected_options: z.array(option).nullish(),
})
const person = z.object({
  team: z.object({ id: text }).nullish(),
  user: z.object({ id: text, team_id: text.optional() }),
})
const buttonSchema = person.extend({
  type: z.literal('block_actions'),
  trigger_id: text,
  container: z.object({ channel_id: text, message_ts: text }),
  actions: z.tuple([z.object({ action_id: text, value: sealed })]),
})
const submissionSchema = person.extend({
  type: z.literal('view_submission'),
  view: z.object({
    callback_id: text,
    private_metadata: sealed,
    state: z.object({ values: z.record(text, z.object({ [INPUT_ACTION]: entry })) }),
  }),
})
const commandSchema = z.object({ command: text, text, team_id: text, user_id: text, user_name: text })

const settingsUrl = (ctx: Context): string => `${ctx.publicUrl}/settings/notifications`

class NotLinked extends BeckonError {
  constructor() {
    super(
      'unauthenticated',
      'That did not count, since your Slack account is not linked to an active person in Beckon. Link it under Settings → Notifications.',
    )
  }
}

async function requireLinked(ctx: Context, { team, user }: z.infer<typeof person>): Promise<PersonActor> {
  const actor = await findLinked(ctx, await requireApp(ctx.db), { id: user.id, workspaceId: team?.id ?? user.team_id })
  if (!actor) throw new NotLinked()
  return actor
}

function clickOf(ctx: Context, choiceId: string, value: string): Click {
  const [requestId = '', seal = ''] = value.split(' ')
  return { requestId, seal, choiceId, at: ctx.now() }
}

/** Whatever went wrong, in words, and the page where the person can go on. */
function refusal(ctx: Context, error: unknown, requestId?: string): [words: string, url: string] {
  const url = requestId && !(error instanceof NotLinked) ? requestUrl(ctx, requestId) : settingsUrl(ctx)
  if (error instanceof BeckonError || error instanceof SlackError)
    return [revealHidden(maskSecrets(error.message)), url]
  if (!isDatabaseDown(error)) ctx.log.error({ err: error }, 'A click in Slack failed.')
  return ['Beckon could not finish that. Look at how it stands, and try again.', url]
}

/** A click is acknowledged once it is committed. If Beckon dies first, Slack tells the person that it failed. */
async function onButton(
  ctx: Context,
  app: App,
  payload: z.infer<typeof buttonSchema>,
  ack: Envelope['ack'],
): Promise<void> {
  const { actions, container, trigger_id, user } = payload
  const { channel_id: conversation, message_ts: ts } = container
  const click = clickOf(ctx, actions[0].action_id, actions[0].value)
  try {
    const actor = await requireLinked(ctx, payload)
    // A crash between posting and recording leaves a message that Beckon does not know.
    // The id of a direct conversation starts with D.
    const subject = {
      type: 'request.created',
      requestId: click.requestId,
      personId: conversation.startsWith('D') ? actor.id : null,
    }
    await trackMessage(ctx, { ...subject, conversation, ts, channelId: app.id, digest: '' })
    const offer = await requireOffer(ctx, actor, click)
    const { request, card, choice } = offer
    if (choice.form) {
      const view = formModal(request, card, choice, readInputs(choice.form))
      await callAsBot(ctx, app, (slack) => slack.views.open({ trigger_id, view }))
    } else await decide(ctx, actor, click, offer)
    await ack()
  } catch (error) {
    await ack()
    const notice = noticeContent(...refusal(ctx, error, click.requestId))
    await callAsBot(ctx, app, (slack) => slack.chat.postEphemeral({ channel: conversation, user: user.id, ...notice }))
  }
}

/** Returns what the modal does next. Nothing closes it. */
async function submit(
  ctx: Context,
  payload: z.infer<typeof submissionSchema>,
  click: Click,
): Promise<object | undefined> {
  const actor = await requireLinked(ctx, payload)
  const offer = await requireOffer(ctx, actor, click)
  const { request, card, choice } = offer
  const entries = new Map(Object.entries(payload.view.state.values).map(([id, block]) => [id, block[INPUT_ACTION]]))
  const form = choice.form && readInputs(choice.form, entries)
  if (!form?.inputs) throw new BeckonError('invalid', 'With these answers, the form has fields that Slack cannot show.')
  const { inputs, problems, value } = form
  if (inputs.some(({ id }) => !entries.has(id)))
    return { response_action: 'update', view: formModal(request, card, choice, form) }
  const onFields = (found: { pointer: string; message: string }[]): object => ({
    response_action: 'errors',
    errors: placeProblems(inputs, found),
  })
  if (problems.length > 0 && inputs.length > 0)
    return onFields(problems.map(({ path, message }) => ({ pointer: toPointer(path), message })))
  try {
    await decide(ctx, actor, click, offer, value)
    return undefined
  } catch (error) {
    const found =
      error instanceof BeckonError ? error.errors.filter(({ pointer }) => /^\/value(\/|$)/.test(pointer)) : []
    if (found.length === 0 || inputs.length === 0) throw error
    return onFields(found.map(({ pointer, message }) => ({ pointer: pointer.slice('/value'.length), message })))
  }
}

function onSubmission(ctx: Context, payload: z.infer<typeof submissionSchema>): Promise<object | undefined> {
  const click = clickOf(ctx, payload.view.callback_id, payload.view.private_metadata)
  return submit(ctx, payload, click).catch((error: unknown) => ({
    response_action: 'push',
    view: noticeModal(...refusal(ctx, error, click.requestId)),
  }))
}

/** Slack shows the reply only to whoever sent the command. */
async function onCommand(ctx: Context, command: z.infer<typeof commandSchema>): Promise<object> {
  const code = /^link\s+(\w+)$/i.exec(command.text.replaceAll('`', '').trim())?.[1]
  if (!code)
    return noticeContent(`To answer here, get a code in Beckon, and send ${SLACK_COMMAND} link CODE.`, settingsUrl(ctx))
  try {
    const user = { id: command.user_id, workspaceId: command.team_id, name: storable(command.user_name, 200) }
    const { name } = await finishSlackLink(ctx, await requireApp(ctx.db), user, code)
    return noticeContent(`Linked. Your clicks here now count as ${revealHidden(name)} in Beckon.`, settingsUrl(ctx))
  } catch (error) {
    return noticeContent(...refusal(ctx, error))
  }
}

/** Handles what Slack sends, and never throws. */
export async function onEnvelope(ctx: Context, app: App, envelope: Envelope): Promise<void> {
  // If the socket has gone, Slack shows a failure, and the person's second try finds what the first did.
  const ack: Envelope['ack'] = (reply) => envelope.ack(reply).catch(() => {})
  const button = buttonSchema.safeParse(envelope.body).data
  const submission = submissionSchema.safeParse(envelope.body).data
  const command = commandSchema.safeParse(envelope.body).data
  try {
    if (button) await onButton(ctx, app, button, ack)
    else await ack(submission ? await onSubmission(ctx, submission) : command && (await onCommand(ctx, command)))
  } catch (error) {
    if (!ctx.stopping.aborted) ctx.log.warn({ err: error }, 'A person could not be answered in Slack.')
  }
}
