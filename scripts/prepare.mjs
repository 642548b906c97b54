// npm runs this after an install in the checkout, before it packs, and twice in its own clone of a git URL.
import { execFileSync } from 'node:child_process'
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import { basename, join } from 'node:path'

const { npm_config_global, npm_config_location, npm_config_global_prefix, npm_execpath, npm_package_name } = process.env
const root = realpathSync(join(import.meta.dirname, '..'))
const isGlobal = npm_config_global === 'true' || npm_config_location === 'global'

// With -g, npm means to install the clone's dependencies, but passes -g on and so links the clone globally instead.
if (isGlobal && !existsSync(join(root, 'node_modules/esbuild'))) {
  const local = ['--global=false', '--location=project', '--prefix', root]
  const flags = [...local, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']
  execFileSync(process.execPath, [npm_execpath, 'ci', ...flags], { cwd: root, stdio: 'inherit' })
}

await import('./build.mjs')

// It would then unpack the package through that link, and delete the clone. Only its inner run has this variable.
if (isGlobal && basename(root).startsWith('git-clone') && !process.env._PACOTE_NO_PREPARE_) {
  const folder = process.platform === 'win32' ? 'node_modules' : 'lib/node_modules'
  const installed = join(npm_config_global_prefix, folder, npm_package_name)
  if (lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(installed) === root) {
    unlinkSync(installed)
    mkdirSync(installed)
  }
}
