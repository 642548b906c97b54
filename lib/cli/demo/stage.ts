import { Beckon } from '../../client/beckon.ts'
import { type Caller, createCaller } from '../../client/transport.ts'
import { acceptInvitation, createInvitation } from '../../contract/accounts.ts'
import { createAgent, type NewAgent } from '../../contract/agents.ts'
import { stringifyJson } from '../../contract/json.ts'
import { putProfile } from '../../contract/people.ts'
import { updateTeam } from '../../contract/team.ts'
import { oneLine } from '../output.ts'

export const ADMIN = { name: 'Demo admin', email: 'admin@example.com' }
export const SECOND = { name: 'Demo approver', email: 'approver@example.com' }
const PROJECT = '/srv/shop'

/** A scripted agent. It calls the real API; the commands that it names are never run. */
export interface Player {
  id: string
  beckon: Beckon
  /** Tells the terminal what the agent does next. */
  say(text: string): void
  /** Puts a tool call to the gate, waits, and reports `error` or success. Resolves with whether it was allowed. */
  use(tool: string, args: Record<string, unknown>, more?: CallDetails): Promise<boolean>
  shell(command: string, more?: CallDetails): Promise<boolean>
}

type CallDetails = Partial<Parameters<Beckon['gate']>[0]> & { error?: string }

export interface Stage {
  admin: Caller
  cast(settings: NewAgent, session?: string): Promise<Player>
}

function player(id: string, beckon: Beckon, say: Player['say']): Player {
  const use: Player['use'] = async (tool, args, { error, ...more } = {}) => {
    const { decision, call_id, edited, comment, rule, args: allowed } = await beckon.gate({ tool, args, ...more })
    const note = comment ? ` You said: ${comment}` : ''
    if (decision !== 'allow') say(`I may not ${args.command ?? tool}, so I leave it.${note}`)
    else if (edited) say(`I go on with your edit: ${stringifyJson(allowed)}.${note}`)
    else if (rule === 'approval') say(`Thank you. I go on with ${args.command ?? tool}.${note}`)
    if (decision === 'allow') await beckon.report({ call_id, ok: error === undefined, error })
    return decision === 'allow'
  }
  return { id, beckon, say, use, shell: (command, more) => use('shell', { command }, more) }
}

/** Adds a second person, two profiles and a two-person rule to a Beckon that has only its first admin. */
export async function setStage(url: string, token: string, password: string): Promise<Stage> {
  const admin = createCaller({ url, secret: token })
  const invitation = await admin(createInvitation, { body: { role: 'member', authority: ['payment.send', 'git.*'] } })
  const link = new URL(invitation.url).searchParams.get('token') ?? ''
  const second = await createCaller({ url })(acceptInvitation, { body: { token: link, ...SECOND, password } })
  const capabilities = [{ topic: 'releases', description: 'Decides what a release is called, and what goes in it' }]
  await admin(putProfile, { params: { id: 'me' }, body: { capabilities } })
  const information = [{ topic: 'billing', description: 'Knows the pricing history' }]
  await admin(putProfile, { params: { id: second.id }, body: { information } })
  await admin(updateTeam, { body: { two_person_scopes: ['payment.send'] } })
  return {
    admin,
    cast: async (settings, session) => {
      const { id, key, name } = await admin(createAgent, { body: settings })
      const say = (text: string): void => console.log(oneLine(`${name}: ${text}`))
      return player(id, new Beckon({ url, key, session, cwd: PROJECT }), say)
    },
  }
}
