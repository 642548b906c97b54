export const claudeCode = {
  name: 'claude-code',
  folder: '.claude',
  folderVariable: 'CLAUDE_CONFIG_DIR',
  systemFolder: 'claude-code',
  settings: ['settings.json', 'settings.local.json', 'settings*.json', 'hooks'],
  settingsInCode: ['settings'],
  settingsAnywhere: ['.mcp.json', '.claude.json', 'managed-settings.json', 'claude_desktop_config.json'],
  tools: {
    shell: ['Bash', 'PowerShell', 'Monitor'],
    read_file: ['Read', 'Glob', 'Grep', 'LSP'],
    write_file: ['Write', 'NotebookEdit'],
    edit_files: ['Edit', 'MultiEdit'],
    fetch: ['WebFetch'],
  },
  searchTool: 'WebSearch',
  notes: /^(?:plans|projects\/[^/]+\/memory|agent-memory)(?:\/|$)/,
  questionTool: 'AskUserQuestion',
  // A subagent's own calls come to the hook one by one.
  bookkeeping:
    /^(?:Todo(?:Read|Write)|Task(?:Create|Get|List|Update|Output|Stop)?|Agent|Skill|ToolSearch|(?:Enter|Exit)(?:PlanMode|Worktree)|Team(?:Create|Delete)|SendMessage|BashOutput|Kill(?:Shell|Bash)|CronList|ListMcpResourcesTool|RefreshMcpTools|ReadNotifications|ReportFindings|ScheduleWakeup|StructuredOutput)$/,
} as const
