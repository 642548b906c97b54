// A warm snapshot of 10,000 files, against `git status`. On a quiet machine: npx tsx bench/snapshot.ts
// Each is taken by a new process, as the hook takes it, which times itself from its first step to the filed record.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { fillRepository } from './large-repository.ts'
import { median, report, round } from './measure.ts'

const ROUNDS = 30
const TARGET_RATIO = 2

const top = realpathSync(mkdtempSync(join(tmpdir(), 'beckon-bench-')))
const [root, script] = [join(top, 'project'), join(top, 'snapshot.cjs')]
const env = { ...process.env, HOME: top, BECKON_HOME: join(top, 'home') }
const run = (program: string, ...args: string[]): string => execFileSync(program, args, { cwd: root, env }).toString()

// Like the hook, it has its code compiled, and has read a command, before the snapshot begins.
const contents = `import { analyzeCommand } from './lib/core/shell/analyze.ts'
import { protect, worktreeFor } from './lib/runner/undo/protect.ts'
import 'node:http'
const [cwd, args] = [process.cwd(), { command: 'npm test' }]
analyzeCommand(args.command, cwd)
const began = performance.now()
protect({ tool: 'shell', args, cwd }, worktreeFor(cwd)).then(async ({ call, keep }) => {
  await keep({ call_id: 'call', args })
  if (!call.facts.undo || call.facts.undo.failed) throw new Error(JSON.stringify(call.facts))
  console.log(performance.now() - began)
})`
const snapshot = (): number => Number(run(process.execPath, '--no-lazy', script))

function status(): number {
  const began = performance.now()
  run('git', 'status')
  return performance.now() - began
}

try {
  const stdin = { contents, resolveDir: join(import.meta.dirname, '..') }
  buildSync({ stdin, bundle: true, platform: 'node', outfile: script })
  await fillRepository(root, env)
  const first = snapshot()
  report('machine', { cores: cpus().length, cpu: cpus()[0]?.model, node: process.version, first_ms: round(first) })
  for (const name of ['nothing changed', 'one file changed']) {
    // Interleaved, so that a change in the machine's load falls on both alike.
    const rounds = Array.from({ length: ROUNDS }, (_, at) => {
      if (name === 'one file changed') writeFileSync(join(root, 'package-0/part-0/file-0.ts'), `${at}\n`)
      return { git: status(), own: snapshot() }
    })
    const [git, own] = [median(rounds.map((each) => each.git)), median(rounds.map((each) => each.own))]
    report(name, { snapshot_ms: round(own), git_status_ms: round(git), ratio: round(own / git), target: TARGET_RATIO })
    if (own / git > TARGET_RATIO) process.exitCode = 1
  }
} finally {
  rmSync(top, { recursive: true, force: true })
}
