import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { waitForRequest } from '../../../client/requests.ts'
import { getRequest, startInteraction } from '../../../client/routes.ts'
import { loadSkill } from '../../../client/skill-files.ts'
import { runBlocks } from '../../../client/skill-run.ts'
import type { InteractionResult } from '../../../contract/interactions.ts'
import type { Block, SkillRef } from '../../../contract/skills.ts'
import { readManifest } from '../../../core/skills/manifest.ts'
import { interactionResult } from '../../../core/skills/result.ts'
import { selectBlocks } from '../../../core/skills/select.ts'
import { MANIFEST_FILE } from '../../../core/skills/skill.ts'
import { HookApi } from '../../hooks/api.ts'
import { saveTicket, takeTicket } from '../../hooks/tickets.ts'
import type { CallReply } from '../../hooks/types.ts'
import type { Activation } from './skill.ts'

const RETRY = 'Do other work, then invoke the skill again in the same way: that collects the answer.'

interface SavedRequest {
  take(): string | undefined
  save(requestId: string): void
}

/** Remembers one request for each block and purpose, between runs of the hook. */
function savedRequest({ session, folder, args }: Activation, purpose: 'open' | 'resume', block: Block): SavedRequest {
  const subject = { tool: `skill:${purpose}`, args: { folder, args, block } }
  return {
    take: () => takeTicket(session, subject)?.callId,
    save: (callId) => saveTicket(session, subject, { callId, consented: false, note: undefined }),
  }
}

/** It calls Beckon as the hook does, so that a server that hangs is found out in the same time. */
async function collect(
  api: HookApi,
  activation: Activation,
  skill: SkillRef,
  block: Block,
): Promise<InteractionResult> {
  const { session, args } = activation
  const [open, resume] = [savedRequest(activation, 'open', block), savedRequest(activation, 'resume', block)]
  const [openId, token] = [open.take(), resume.take()]
  const context = args && `The skill was invoked with: ${args}`
  const body = { skill, block, context, session, resume_tokens: token ? [token] : [] }
  // Saved again at once, or an outage would make the next try ask a second time.
  if (openId) open.save(openId)
  const first = await (openId ? api.call(getRequest, { params: { id: openId } }) : api.call(startInteraction, { body }))
  open.save(first.id)
  const result = interactionResult(await waitForRequest(api, first), new Date())
  if (result.resume) resume.save(result.resume.resume_token)
  return result
}

/** The hook's reply for a skill that is about to load. */
export async function activateSkill(activation: Activation): Promise<CallReply> {
  const { folder } = activation
  const manifest = readManifest(await readFile(join(folder, MANIFEST_FILE), 'utf8'))
  if (!manifest.signalled && manifest.problems.length === 0) return { type: 'pass' }
  const skill = await loadSkill(folder)
  const blocks = selectBlocks(skill, { trigger: 'before-start' })
  const api = new HookApi(activation.connection)
  const run = await runBlocks(blocks, (block) =>
    collect(api, activation, { id: skill.id, version: skill.version }, block),
  )
  const last = run.results.at(-1)
  if (last?.status === 'pending')
    return {
      type: 'deny',
      reason: `Beckon: the skill did not start, because its form is still pending (${last.url}). ${RETRY}`,
    }
  for (const block of blocks) savedRequest(activation, 'open', block).take()
  if (!run.proceed)
    return { type: 'deny', reason: `Beckon: the skill did not start, so do not follow it. ${run.sentence}` }
  const later = `For this skill's other interactions, call human_interact with skill ${JSON.stringify(folder)} and the block's id.`
  return { type: 'pass', note: `Beckon: ${later} ${run.sentence}`.trim() }
}
