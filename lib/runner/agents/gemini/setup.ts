import { join } from 'node:path'
import type { Setup } from '../../connect/setup.ts'
import { geminiHome } from './hook.ts'

export const geminiSetup: Setup = {
  title: 'Gemini CLI',
  hooksFile: '.gemini/settings.json',
  mcpFile: '.gemini/settings.json',
  comments: true,
  byteOrderMark: false,
  grouped: true,
  second: 1000,
  gateEvents: ['BeforeTool'],
  otherEvents: ['SessionStart', 'AfterTool'],
  endEvent: 'SessionEnd',
  failClosed: {},
  shellTool: 'run_shell_command',
  next: 'Gemini CLI reads these settings only in a folder that you trust: start it here, and trust the folder.',
  denial: ['decision', 'reason'],
  offSwitch: {
    names: ['hooksConfig.enabled'],
    list: 'hooksConfig.disabled',
    off: false,
    files: (root) => [root, geminiHome()].map((folder) => join(folder, '.gemini/settings.json')),
  },
}
