type Snippet = { name: string; code: string }

/** Ways to put a new key to use. They hold the address and the key, and no text that anybody typed. */
export function snippetsFor(url: string, key: string): Snippet[] {
  const mcp = { type: 'http', url: `${url}/api/mcp`, headers: { Authorization: `Bearer ${key}` } }
  return [
    {
      name: 'curl',
      code: [
        `curl '${url}/api/v1/requests'`,
        `-H 'Authorization: Bearer ${key}'`,
        `-H 'Content-Type: application/json'`,
        `-d '{"dimension": "information", "question": "Which region?", "options": ["eu", "us"]}'`,
      ].join(' \\\n  '),
    },
    {
      name: 'Claude Code',
      code: `claude mcp add --transport http beckon '${mcp.url}' --header 'Authorization: Bearer ${key}'`,
    },
    { name: 'MCP settings', code: JSON.stringify({ mcpServers: { beckon: mcp } }, null, 2) },
    {
      name: 'TypeScript',
      code: [
        `import { Beckon } from 'beckon-inbox'`,
        '',
        `const beckon = new Beckon({ url: '${url}', key: '${key}' })`,
        `console.log(await beckon.ask({ question: 'Which region?', options: ['eu', 'us'] }))`,
      ].join('\n'),
    },
    { name: 'Environment', code: `export BECKON_URL='${url}'\nexport BECKON_KEY='${key}'` },
  ]
}
