import type { Link, Project } from '../projects.ts'
import { remarksOnSandbox } from '../sandbox/remarks.ts'

export interface Remark {
  text: string
  isProblem: boolean
}

export interface Check {
  name: string
  /** Null when it passed. */
  problem: string | null
}

/** What `connect` and `status` say of a connection. */
export const REMARKS: ((link: Link) => Remark[] | Promise<Remark[]>)[] = [remarksOnSandbox]

/** What `doctor` proves beyond the hook. */
export const PROOFS: ((project: Project) => Promise<Check[]>)[] = []
