import { writeFileSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'
import { Script } from 'node:vm'
import { build } from 'esbuild'

/** `beckon hook` as one function of `require`, with V8's bytecode beside it: compiling would take a fifth of its time. */
export async function bundleHook(options, outdir) {
  const { outputFiles } = await build({
    ...options,
    entryPoints: ['lib/runner/hooks/main.ts'],
    format: 'cjs',
    // A script that is run by node:vm has no import().
    supported: { 'dynamic-import': false },
    minify: true,
    write: false,
  })
  if (/\bZodError\b/.test(outputFiles[0].text))
    throw new Error('The hook now loads zod, which doubles its time. Take only types from files that build schemas.')
  const source = `(function (require) {${outputFiles[0].text}})`
  // Every function is compiled now. The flag is then put back, since bytecode is only accepted under the same flags.
  setFlagsFromString('--no-lazy')
  const script = new Script(source)
  setFlagsFromString('--lazy')
  writeFileSync(`${outdir}/hook.js`, source)
  writeFileSync(`${outdir}/hook.bytecode`, script.createCachedData())
}
