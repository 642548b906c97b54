export const gemini = {
  name: 'gemini',
  folder: '.gemini',
  homeVariable: 'GEMINI_CLI_HOME',
  systemFolder: 'gemini-cli',
  settings: ['settings.json', 'trustedfolders.json', 'hooks', 'policies', 'sandbox*'],
  settingsInCode: ['settings'],
  tools: {
    shell: ['run_shell_command'],
    read_file: ['read_many_files', 'list_directory', 'glob', 'grep_search', 'search_file_content'],
    edit_files: ['replace'],
    fetch: ['web_fetch'],
  },
  searchTool: 'google_web_search',
  notes: /^tmp\/[^/]+\/(?:[^/]+\/)?(?:plans|memory)(?:\/|$)/,
  hasCommonNames: true,
  bookkeeping:
    /^(?:write_todos|ask_user|(?:enter|exit)_plan_mode|activate_skill|get_internal_docs|update_topic|complete_task|invoke_agent|tracker_\w+|list_background_processes|read_background_output|list_mcp_resources)$/,
} as const
