export const codex = {
  name: 'codex',
  folder: '.codex',
  folderVariable: 'CODEX_HOME',
  systemFolder: 'codex',
  settings: ['hooks.json', 'config.toml', 'hooks', 'rules'],
  settingsInCode: ['hooks', 'config'],
  tools: { shell: ['Bash'], read_file: ['view_image'], edit_files: ['apply_patch'] },
  notes: /^memories(?:\/|$)/,
  hasCommonNames: true,
  bookkeeping:
    /^(?:update_plan|request_user_input|tool_search|(?:get|create|update)_goal|(?:spawn|wait|close|resume)_agent|send_input|list_agent(?:s|_models)|list_mcp_resource(?:s|_templates))$/,
} as const
