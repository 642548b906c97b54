import { join, resolve } from 'node:path'
import { besideHooks, type Setup } from '../../connect/setup.ts'
import { policyEdits } from './policy.ts'
import { geminiHome } from './sandbox.ts'
import { asExtension, trustFolders, untrustedFolder } from './trust.ts'

const userSettings = (): string => resolve(geminiHome(), '.gemini/settings.json')

export const geminiSetup: Setup = {
  title: 'Gemini CLI',
  program: 'gemini',
  userFiles: () => ({ hooks: userSettings(), mcp: userSettings() }),
  projectFiles: ['.gemini/settings.json', '.gemini/settings.json'],
  comments: true,
  byteOrderMark: false,
  grouped: true,
  second: 1000,
  gateEvents: ['BeforeTool'],
  otherEvents: ['SessionStart', 'BeforeAgent', 'Notification', 'AfterTool'],
  listeningEvents: { AfterAgent: { name: 'Listening for a reply in Beckon. Press any key to type here' } },
  statusField: 'name',
  endEvent: 'SessionEnd',
  failClosed: {},
  shellTool: 'run_shell_command',
  next: 'Start a new Gemini CLI session. A repository that you connect is marked as trusted in it.',
  // It would ask the terminal for its colour every minute, and the listening hook would take the reply for a key.
  edits: (links) => [...policyEdits(links), ...besideHooks(links, ['ui', 'autoThemeSwitching'], false)],
  secondHooks: asExtension,
  trust: trustFolders,
  distrust: untrustedFolder,
  denial: ['decision', 'reason'],
  offSwitch: {
    names: ['hooksConfig.enabled'],
    list: 'hooksConfig.disabled',
    off: false,
    files: (root) => [root, geminiHome()].map((folder) => join(folder, '.gemini/settings.json')),
  },
}
