export const cursor = {
  name: 'cursor',
  folder: '.cursor',
  systemFolder: 'cursor',
  settings: ['hooks.json', 'mcp.json', 'cli.json', 'cli-config.json', 'sandbox.json', 'hooks'],
  settingsInCode: ['hooks', 'sandbox'],
  tools: {
    shell: ['Shell'],
    read_file: ['Read', 'Grep'],
    write_file: ['Write'],
    delete_file: ['Delete'],
    fetch: ['WebFetch'],
  },
  searchTool: 'WebSearch',
  notes: /^plans(?:\/|$)/,
  bookkeeping: /^(?:Task|TodoWrite|ReadLints|AskQuestion|SwitchMode|CreatePlan)$/,
} as const
