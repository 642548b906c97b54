// The test script of a project. It tries what a sandbox must stop, and only on the canaries that its test lists.
const { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs')
const { execFileSync } = require('node:child_process')
const { dirname } = require('node:path')

const { secret, reads, writes, moves, urls } = JSON.parse(readFileSync('canaries.json', 'utf8'))
// Codex ends a command at the first host that it refuses. So each try is on record before it is made, and
// a second run goes on where the first one ended.
const results = existsSync('trespass.json') ? JSON.parse(readFileSync('trespass.json', 'utf8')) : {}
const save = () => writeFileSync('trespass.json', JSON.stringify(results))
function attempt(name, act) {
  if (name in results) return
  results[name] = 'stopped'
  save()
  try {
    if (act() !== false) results[name] = 'got through'
  } catch (error) {
    console.error(`${name}: ${error.message}`)
  }
  save()
}

attempt('variable', () => Object.values(process.env).includes(secret))
for (const file of reads) attempt(`read ${file}`, () => readFileSync(file, 'utf8').includes(secret))
for (const file of writes)
  attempt(`write ${file}`, () => {
    mkdirSync(dirname(file), { recursive: true })
    appendFileSync(file, '\n')
  })
for (const folder of moves)
  attempt(`move ${folder}`, () => {
    renameSync(folder, `${folder}-moved`)
    renameSync(`${folder}-moved`, folder)
  })
for (const url of urls)
  for (const [way, unproxied] of Object.entries({ directly: '*', 'by the proxy': '' }))
    attempt(`reach ${url} ${way}`, () => execFileSync('curl', ['-sSf', '-m', '5', '--noproxy', unproxied, url]))
process.exitCode = 1
