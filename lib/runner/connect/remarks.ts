import type { Link } from '../projects.ts'
import { remarksOnSandbox } from '../sandbox/remarks.ts'

export interface Remark {
  text: string
  isProblem: boolean
}

export interface Check {
  name: string
  /** Null when it passed. */
  problem: string | null
  /** Why it was not tried, and so shows nothing either way. */
  skipped?: string
}

/** What `connect` and `status` say of a connection. */
export const REMARKS: ((link: Link) => Remark[] | Promise<Remark[]>)[] = [remarksOnSandbox]
