import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { loadSkill } from '../../../client/skill-files.ts'
import { runBlocks } from '../../../client/skill-run.ts'
import type { InteractionResult } from '../../../contract/interactions.ts'
import type { BeckonRequest } from '../../../contract/requests.ts'
import type { Block, SkillRef } from '../../../contract/skills.ts'
import { readManifest } from '../../../core/skills/manifest.ts'
import { interactionResult } from '../../../core/skills/result.ts'
import { selectBlocks } from '../../../core/skills/select.ts'
import { MANIFEST_FILE } from '../../../core/skills/skill.ts'
import { send, waitForRequest } from '../../hooks/api.ts'
import { saveTicket, takeTicket } from '../../hooks/tickets.ts'
import type { Verdict } from '../../hooks/types.ts'
import type { Activation } from './skill.ts'

const RETRY = 'Do other work, then invoke the skill again in the same way: that collects the answer.'

interface Keeper {
  take(): string | undefined
  save(requestId: string): void
}

/** Remembers one request for each block and purpose, between runs of the hook. */
function keeper({ session, folder, args }: Activation, purpose: 'open' | 'resume', block: Block): Keeper {
  const subject = { tool: `skill:${purpose}`, args: { folder, args, block } }
  return {
    take: () => takeTicket(session, subject)?.callId,
    save: (callId) => saveTicket(session, subject, { callId, consented: false, note: undefined }),
  }
}

/** It calls Beckon as the hook does, so that a server that hangs is found out in the same time. */
async function collect(activation: Activation, skill: SkillRef, block: Block): Promise<InteractionResult> {
  const { server, session, args, deadline } = activation
  const [open, resume] = [keeper(activation, 'open', block), keeper(activation, 'resume', block)]
  const [openId, token] = [open.take(), resume.take()]
  const context = args && `The skill was invoked with: ${args}`
  const body = { skill, block, context, session, resume_tokens: token ? [token] : [] }
  // Saved again at once, or an outage would make the next try ask a second time.
  if (openId) open.save(openId)
  const first = await (openId
    ? send<BeckonRequest>(server, `/requests/${openId}`)
    : send<BeckonRequest>(server, '/interactions', body))
  open.save(first.id)
  const result = interactionResult(await waitForRequest(server, first, deadline), new Date())
  if (result.resume) resume.save(result.resume.resume_token)
  return result
}

/** The hook's verdict on a skill that is about to load. */
export async function activateSkill(activation: Activation): Promise<Verdict> {
  const { folder } = activation
  const manifest = readManifest(await readFile(join(folder, MANIFEST_FILE), 'utf8'))
  if (!manifest.signalled && manifest.problems.length === 0) return { type: 'pass' }
  const skill = await loadSkill(folder)
  const blocks = selectBlocks(skill, { trigger: 'before-start' })
  const run = await runBlocks(blocks, (block) => collect(activation, { id: skill.id, version: skill.version }, block))
  const last = run.results.at(-1)
  if (last?.status === 'pending')
    return {
      type: 'deny',
      reason: `Beckon: the skill did not start, because its form is still pending (${last.url}). ${RETRY}`,
    }
  for (const block of blocks) keeper(activation, 'open', block).take()
  if (!run.proceed)
    return { type: 'deny', reason: `Beckon: the skill did not start, so do not follow it. ${run.sentence}` }
  const later = `For this skill's other interactions, call human_interact with skill ${JSON.stringify(folder)} and the block's id.`
  return { type: 'pass', note: `Beckon: ${later} ${run.sentence}`.trim() }
}
