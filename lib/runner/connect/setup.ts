import type { JsonObject } from '../../contract/common.ts'
import type { Link } from '../projects.ts'
import type { Edit } from './edits.ts'
import type { Launch } from './launch.ts'

interface OffSwitch {
  /** The setting's name, and any older one. */
  names: string[]
  off: boolean
  /** The setting that lists single hooks which are off. The lists of all the files hold. */
  list?: string
  /** The project's settings, then the user's. The first that has the setting decides. */
  files(root: string): string[]
}

/** Where and how one runner keeps a project's hooks and MCP servers. */
export interface Setup {
  title: string
  hooksFile: string
  mcpFile: string
  /** For an `mcpFile` that is not JSON. */
  mcpFormat?: { withServer(text: string, launch: Launch | null): string; holdsOtherServer(text: string): boolean }
  /** The `version` that `hooksFile` must state. */
  version?: number
  /** Whether its JSON may hold comments. */
  comments: boolean
  /** Whether it reads JSON that starts with a byte order mark. Codex runs on without its hooks. */
  byteOrderMark: boolean
  /** Whether handlers sit in groups under a matcher. */
  grouped: boolean
  /** One second, in the unit of its `timeout`. */
  second: number
  /** The events before a call; the first is for its tools. */
  gateEvents: [string, ...string[]]
  otherEvents: string[]
  endEvent: string
  /** Its own switch for blocking a call when the hook fails. */
  failClosed: JsonObject
  /** Its name for the shell tool. */
  shellTool: string
  /** The fields of a hook's reply that hold its decision and its reason. */
  denial: [string, string]
  offSwitch?: OffSwitch
  /** What else has to hold in its settings, given all its connections. */
  edits?(links: Link[]): Edit[]
  /** What the person still has to do in the runner. */
  next: string
}
