// Writes the migration from the committed schema to the edited one: npm run migration -- NAME
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const name = process.argv[2]
if (!/^[a-z0-9_]+$/.test(name ?? '')) {
  console.error('Give the migration a snake_case name: npm run migration -- add_channels')
  process.exit(1)
}
const before = join(mkdtempSync(join(tmpdir(), 'beckon-schema-')), 'schema.prisma')
writeFileSync(before, execFileSync('git', ['show', 'HEAD:prisma/schema.prisma']))
const diff = ['migrate', 'diff', '--from-schema', before, '--to-schema', 'prisma/schema.prisma', '--script']
const sql = execFileSync('npx', ['prisma', ...diff], { env: { ...process.env, CHECKPOINT_DISABLE: '1' } })
const folder = join('prisma/migrations', `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`)
mkdirSync(folder)
writeFileSync(join(folder, 'migration.sql'), sql)
console.log(`Wrote ${folder}/migration.sql`)
