import type { JsonObject } from '../../contract/common.ts'
import type { Link } from '../projects.ts'
import type { Edit } from './edits.ts'

interface OffSwitch {
  /** The setting's name, and any older one. */
  names: string[]
  off: boolean
  /** The setting that lists single hooks which are off. The lists of all the files hold. */
  list?: string
  /** The project's settings, then the user's. The first that has the setting decides. */
  files(root: string): string[]
}

/** Where and how one runner keeps its hooks and MCP servers. */
export interface Setup {
  title: string
  /** The command that starts it. */
  program: string
  /** Its user-wide settings, where `connect` puts the hooks and the MCP server. */
  userFiles(): NonNullable<Link['files']>
  /** A project's own hooks, then its MCP servers. Version 0.1 put Beckon's there. */
  projectFiles: [string, string]
  /** What tells the MCP server its folder, where the runner starts it in another. */
  mcpArgs?: string[]
  /** The `version` that its file of hooks must state. */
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
  /** The event after a call that succeeded, if the runner can go on while its hook runs. */
  backgroundEvent?: string
  /** The events whose hook may wait for hours, with what else their handlers need. */
  listeningEvents: Record<string, JsonObject>
  /** The field of a handler that the terminal shows while it runs. */
  statusField?: string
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
  /** A second place for the same hooks, in its user-wide `folder`, where the first is not always read. */
  secondHooks?(folder: string, hooksIn: (file: string) => Edit[]): Edit[]
  /** The trust without which it would skip the hooks in `file`, whose text this is. */
  trust?(file: string, text: string, links: Link[]): Edit[]
  /** Why it would skip the hooks in `file` when started in `folder`; null if it would run them. */
  distrust?(file: string, folder?: string): Promise<string | null>
  /**
   * Where it has a sandbox of its own: has the installed runner run its shell tool with this input, and gives the
   * output. This process's home and folder are stand-ins.
   */
  runInOwnSandbox?(input: JsonObject): Promise<string>
  /** What the person still has to do in the runner. */
  next: string
}

/** A setting that its hooks need, in each file that holds them. */
export const besideHooks = (links: Link[], path: string[], value: unknown): Edit[] =>
  [...new Set(links.flatMap(({ files }) => files?.hooks ?? []))].map((file) => ({ file, path, value }))
