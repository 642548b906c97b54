import { claudeCode } from './claude-code/names.ts'
import { codex } from './codex/names.ts'
import { cursor } from './cursor/names.ts'
import { gemini } from './gemini/names.ts'

// Pure data, which lib/core reads for the server and the browser. The files that it lists import nothing.

const LIST = [claudeCode, codex, gemini, cursor] as const

export type RunnerName = (typeof LIST)[number]['name']

/** What one coding agent calls its settings and its tools. */
export interface Names {
  name: RunnerName
  /** Its folder, in a project and at home, and its folder in /etc. */
  folder: string
  systemFolder: string
  /** The variables that move the folder at home, and the home that holds it. */
  folderVariable?: string
  homeVariable?: string
  /** What in `folder` decides which hooks and MCP servers run, and what a sandbox lets through. */
  settings: readonly string[]
  /** How those of them begin that are also looked for in code. */
  settingsInCode: readonly string[]
  /** Such files that may lie in any folder. */
  settingsAnywhere?: readonly string[]
  /** Its tools, under the built-in tool as which the hook puts them to the gate. */
  tools: Record<string, readonly string[]>
  /** The tools that only keep its own books, which the hook lets by. */
  bookkeeping: RegExp
  /** The tool that searches the web. */
  searchTool?: string
  /** Its plans and memories, from its folder at home. */
  notes?: RegExp
  /** The tool whose questions go to the inbox. */
  questionTool?: string
  /** Whether a team's own tools may well have the same names. */
  hasCommonNames?: boolean
}

export const KNOWN_RUNNERS: readonly Names[] = LIST
export const RUNNER_NAMES = LIST.map(({ name }) => name)
