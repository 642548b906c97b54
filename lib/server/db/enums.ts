import type { LinkKind, SignInMethod } from '../../contract/accounts.ts'
import type { ChannelKind, Delivery } from '../../contract/channels.ts'
import type { Level, Risk, Role } from '../../contract/common.ts'
import type { Decision } from '../../contract/gate.ts'
import type { GrantEndReason, Lasts } from '../../contract/grants.ts'
import type { CallOutcome } from '../../contract/receipts.ts'
import type { Dimension, Kind, MemoryKind, RouteReason, Status } from '../../contract/requests.ts'
import type { TimelineItem } from '../../contract/session-operations.ts'
import type * as stored from './prisma/enums.ts'

type Same<A extends B, B extends Again, Again = A> = B

/** Fails to compile unless each of Prisma's enums has exactly the values of the contract's. */
export type Enums = Same<
  { [Name in keyof typeof stored]: keyof (typeof stored)[Name] },
  {
    Role: Role
    LinkKind: LinkKind
    SignInMethod: SignInMethod
    Level: Level
    Risk: Risk
    RequestKind: Kind
    Dimension: Dimension
    RouteReason: RouteReason
    RequestStatus: Status
    CallDecision: Decision['decision']
    CallOutcome: CallOutcome
    Lasts: Lasts
    GrantEndReason: GrantEndReason
    MemoryKind: MemoryKind
    ChannelKind: ChannelKind
    EntryKind: Exclude<TimelineItem['type'], 'call' | 'request'> | 'plan'
    DeliveryStatus: Delivery['status']
  }
>
