// Keeps a backup by this version, which every later one must open. Run it once a release, after `npm run build`:
// npx tsx scripts/make-backup-fixture.ts
// The signing key and the password in it are throw-away ones.
import { mkdirSync } from 'node:fs'
import { makeHistory } from '../e2e/fixtures/history.ts'
import { BuiltServer } from '../e2e/fixtures/server.ts'
import { startTeam } from '../e2e/fixtures/team.ts'
import manifest from '../package.json' with { type: 'json' }

const folder = 'e2e/fixtures/backups'
mkdirSync(folder, { recursive: true })
const server = await BuiltServer.create({ postgres: null })
const team = await startTeam(server)
await makeHistory(team)
// Seals the audit trail, so that the backup holds a signed checkpoint.
await team.admin.get('/audit/export')
const { code, stdout, stderr } = await server.run(['backup', `${folder}/${manifest.version}.jsonl.gz`, '--force'])
await server.dispose()
console.log(stdout + stderr)
process.exitCode = code ?? 1
