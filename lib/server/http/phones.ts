import { revokeInvitation, revokeToken } from '../../contract/accounts.ts'
import { dismissRise, restoreSession, revokeAgentKey, updateAgent } from '../../contract/agents.ts'
import { deleteChannel, testChannel } from '../../contract/channels.ts'
import { BeckonError } from '../../contract/errors.ts'
import { explainAgentCall } from '../../contract/gate.ts'
import { createGrant, revokeGrant, revokeGrants, shortenGrant } from '../../contract/grants.ts'
import { createMemory, forgetMemory, updateMemory } from '../../contract/memory.ts'
import { obtainPushKey, replaceNotificationSettings, subscribeToPush } from '../../contract/notifications.ts'
import type { Operation } from '../../contract/operation.ts'
import { addPasskey, beginPasskey } from '../../contract/passkeys.ts'
import { endAway, setAway } from '../../contract/people.ts'
import { revokePhone } from '../../contract/phones.ts'
import * as requests from '../../contract/request-operations.ts'
import * as sessions from '../../contract/session-operations.ts'
import { unlinkSlack } from '../../contract/slack.ts'
import { updateTeam } from '../../contract/team.ts'

/**
 * The changes that a paired phone may make: the day's work, and taking access away. None may give a way in that would
 * outlast the phone's revocation. An operation that is not listed is closed to it.
 */
const CHANGES = new Set<Operation>([
  requests.answerRequest,
  requests.approveRequest,
  requests.previewApproval,
  requests.denyRequest,
  requests.decideRequests,
  requests.cancelRequest,
  requests.snoozeRequest,
  requests.extendRequest,
  requests.assignRequest,
  requests.sendTestRequest,
  sessions.sendMessage,
  sessions.pauseSession,
  sessions.resumeSession,
  sessions.endSession,
  sessions.markTurnsSeen,
  createGrant,
  shortenGrant,
  revokeGrant,
  revokeGrants,
  restoreSession,
  dismissRise,
  explainAgentCall,
  createMemory,
  updateMemory,
  forgetMemory,
  setAway,
  endAway,
  replaceNotificationSettings,
  obtainPushKey,
  subscribeToPush,
  testChannel,
  deleteChannel,
  revokeAgentKey,
  revokeInvitation,
  revokeToken,
  revokePhone,
  unlinkSlack,
  // These do outlast it, so on a phone they take a passkey, or a code that one made.
  beginPasskey,
  addPasskey,
])

/** Of these operations, it may change only the fields named. */
const FIELDS = new Map<Operation, string[]>([
  [updateTeam, ['paused', 'expected']],
  [updateAgent, ['paused', 'level', 'max_level', 'pinned', 'expected']],
])

export function requireForPhones(operation: Operation, body: unknown): void {
  if (operation.method === 'GET' || operation.who.includes('nobody') || CHANGES.has(operation)) return
  const fields = FIELDS.get(operation)
  if (fields && Object.keys(body ?? {}).every((field) => fields.includes(field))) return
  throw new BeckonError('forbidden', 'A paired phone cannot do this. Do it in a browser where you have signed in.')
}
