import { execFileSync } from 'node:child_process'
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { build } from 'esbuild'
import { bundleHook } from './hook.mjs'

const manifest = JSON.parse(readFileSync('package.json', 'utf8'))
const NODE = { bundle: true, platform: 'node', target: 'node20.19', logLevel: 'warning' }
const PGLITE = '@electric-sql/pglite'
/** Source maps, types, and every extension but those that Beckon loads. */
const UNUSED_BY_BECKON = /\.(map|cjs|c?ts)$|(?<!pg_trgm|amcheck)\.tar\.gz$/

/** The `beckon` command with the server in it, split so that each subcommand loads only its own part. */
export async function bundleCommand(outdir) {
  await build({
    ...NODE,
    entryPoints: { main: 'lib/cli/main.ts', sandbox: 'lib/runner/wrapper/main.ts' },
    outdir,
    format: 'esm',
    splitting: true,
    // It finds its WebAssembly beside its own files.
    external: [PGLITE],
    // Its main file loads its parts in a way that cannot be bundled.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  })
  const filter = (path) => !UNUSED_BY_BECKON.test(path)
  cpSync(`node_modules/${PGLITE}`, `${outdir}/node_modules/${PGLITE}`, { recursive: true, filter })
  await build({ ...NODE, entryPoints: ['lib/runner/sandbox/helper.ts'], outfile: `${outdir}/sandbox-helper.cjs` })
  await bundleHook(NODE, outdir)
}

/** Each export `./dist/lib/X.js` in package.json is built from `lib/X.ts`, with its types beside it. */
export async function bundleExports(outdir) {
  const entryPoints = Object.values(manifest.exports)
    .filter((path) => path.endsWith('.js'))
    .map((path) => path.replace('./dist/', '').replace(/\.js$/, '.ts'))
  const external = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })
  // Its build for Node is CommonJS, whose `require` an ES module does not have.
  const alias = { yaml: './node_modules/yaml/browser/index.js' }
  await build({ ...NODE, entryPoints, outdir, outbase: 'lib', format: 'esm', splitting: true, external, alias })

  const project = `${outdir}/tsconfig.json`
  const emit = { noEmit: false, declaration: true, emitDeclarationOnly: true, incremental: false }
  const compilerOptions = { ...emit, rootDir: '../../lib', outDir: '.' }
  const files = entryPoints.map((path) => `../../${path}`)
  writeFileSync(project, JSON.stringify({ extends: '../../tsconfig.json', compilerOptions, files, include: [] }))
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', project], { stdio: 'inherit' })
  rmSync(project)
}
