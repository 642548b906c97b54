import type { Push } from '../../contract/facts.ts'
import type { ReceiptClaims, Use } from '../../contract/receipts.ts'
import type { Action, Findings } from '../../contract/requests.ts'
import type { VerifiedConsent } from '../proof/verify-consent.ts'
import { withSubjects } from '../scopes/pushes.ts'
import { describeAction } from './action-words.ts'
import { plural } from './grammar.ts'
import { describeCover, describeSigners, VIA_WORDS } from './grant-words.ts'

interface Shown {
  question?: string
  action?: Action
  approved_args?: Action['args']
  findings?: Findings
  comment?: string
  first_comment?: string
}

const OUTCOMES = {
  ok: 'succeeded',
  failed: 'failed',
  interrupted: 'was interrupted',
  unknown: 'has no reported outcome',
}

const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`)

function describeTarget({ ref, remote, address, forced }: Push): string {
  const name = ref === null ? 'a branch that was not known yet' : /^refs\/|\*/.test(ref) ? ref : `the branch ${ref}`
  return `${name}${remote ? ` on ${remote}` : ''}${address && address !== remote ? ` (${address})` : ''}${forced ? ', by force' : ''}`
}

function pushLines(verb: string, push: Push): string[] {
  const { commits = [], commit_count: count, commits_first, tip } = push
  const what = count === undefined ? 'commits that were not looked up' : plural(count, 'commit')
  const unlisted = (count ?? 0) - commits.length
  return [
    `${verb} ${what}${commits_first ? ', and whatever the command commits first,' : ''} to ${describeTarget(push)}${commits.length > 0 ? ':' : '.'}`,
    ...indent([
      ...commits.map(({ id, subject }) => `${id} ${subject}`.trim()),
      ...(unlisted > 0 ? [`and ${unlisted} earlier, which ${tip} builds on`] : []),
    ]),
  ]
}

function describeLimits({ lasts, expires_at, max_uses }: NonNullable<ReceiptClaims['limits']>): string {
  if (lasts === 'once') return `once, by ${expires_at}`
  const uses = max_uses === null ? 'any number of times' : `up to ${plural(max_uses, 'time')}`
  return `${uses}, until ${expires_at}${lasts === 'session' ? ' or the session’s end' : ''}`
}

function consentLines({ claims, shown }: VerifiedConsent): string[] {
  const { approvers, agent, session, decided_at, pushes = [], scopes, limits, action_digest } = claims
  const { question, action, approved_args, findings, first_comment, comment }: Shown = shown ?? {}
  const asked = action ? describeAction({ ...action, args: approved_args ?? action.args }) : question
  return [
    `${describeSigners(approvers)} allowed ${agent.name}${session ? `, in the session ${session},` : ''} at ${decided_at}:`,
    ...indent([
      ...(asked ? [`${approved_args ? 'As edited' : 'The request'}: ${asked}`] : []),
      ...withSubjects(pushes, findings?.pushes).flatMap((push) => pushLines('To push', push)),
      ...(limits ? [`${describeCover(scopes).slice(0, -1)}, ${describeLimits(limits)}.`] : []),
      `Scopes: ${scopes.join(', ') || 'none'}`,
      ...(action_digest ? [`Action digest: ${action_digest}`] : []),
      ...[first_comment, comment].flatMap((note) => (note ? [`Note: ${note}`] : [])),
    ]),
  ]
}

function signerLine({ passkeys }: VerifiedConsent, { person, via }: ReceiptClaims['approvers'][number]): string {
  const signed = passkeys.find((each) => each.person.id === person.id)
  if (!signed)
    return `${person.name} approved${via ? ` ${VIA_WORDS[via]}` : ''}, and no passkey signed it: this rests on the server’s word.`
  const what = signed.whole_receipt ? 'it' : `the action and its limits at ${signed.at}`
  return signed.pinned_as === null
    ? `${person.name}’s own passkey signed ${what} (key ${signed.fingerprint}). That this key is theirs rests on the server’s word, until you check it with --pin.`
    : `${person.name}’s own passkey signed ${what}, with the key that you pinned for ${signed.pinned_as} (${signed.fingerprint}).`
}

function useLines({ summary, at, outcome, error, pushes = [] }: Use): string[] {
  const verb = outcome === 'ok' ? 'Pushed' : 'Was to push'
  return [
    `${at}: ${summary}. It ${OUTCOMES[outcome ?? 'unknown']}${error ? `: ${error}` : '.'}`,
    ...indent(pushes.flatMap((push) => pushLines(verb, push))),
  ]
}

function laterLines({ proof, shown }: VerifiedConsent): string[] {
  if (!proof) return shown ? ['What was shown matches its digest. The uses came later, and are not signed here.'] : []
  const { uses, use_count, grant, made_at } = proof
  const part = uses.length < use_count ? `; this file has ${uses.length}` : ''
  return [
    shown ? 'What was shown matches its digest.' : 'What was shown has been erased.',
    use_count === 0
      ? `By ${made_at}, no call had used it.`
      : `By ${made_at}, ${plural(use_count, 'call')} had used it, as the agent’s runner reported${part}:`,
    ...indent(uses.flatMap(useLines)),
    ...(grant?.status === 'revoked' ? [`The grant was revoked at ${grant.until}.`] : []),
  ]
}

/** Who allowed what, and on whose word. It holds an agent's text, so reveal its hidden characters before showing it. */
export function describeConsent(verified: VerifiedConsent): string[] {
  const { kind, claims } = verified
  return [
    `OK: ${kind === 'proof' ? 'this proof of receipt' : 'receipt'} ${claims.id} was signed by ${claims.iss}.`,
    ...consentLines(verified),
    ...claims.approvers.map((approver) => signerLine(verified, approver)),
    ...laterLines(verified),
  ]
}
