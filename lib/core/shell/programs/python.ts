import type { Call } from '../call.ts'
import { parseLeadingOptions } from '../options.ts'
import {
  byWord,
  harmless,
  installs,
  type ProgramTable,
  publishes,
  subcommands,
  unknownEffects,
  unlessDryRun,
} from '../program.ts'
import { interpret, launcher, mayMove } from './launchers.ts'

/** Modules that are programs of the table. */
const MODULES = /^(?:pip|pipx|twine|uv|poetry|pdm|hatch|flit|alembic|django|flask)$/

function python(call: Call): void {
  if (call.args.join(' ') === '-V') return
  // Whatever follows `-m module` or `-c code` belongs to that module or code.
  const last = call.args.findIndex((arg) => /^-[a-zA-Z]*?[mc]/.test(arg) && !/^-[WX]/.test(arg))
  const end = last === -1 ? call.args.length : last + (/^-[^mc]*[mc]$/.test(call.args[last] ?? '') ? 2 : 1)
  const options = parseLeadingOptions(call.args.slice(0, end), '-m -c -W -X')
  const [module = ''] = options.values('-m')
  const rest = call.args.slice(end)
  if (MODULES.test(module)) call.launch([module, ...rest])
  else if (options.has('-m -c')) interpret(call, options, '-m -c')
  else interpret(call, parseLeadingOptions(call.args, '-W -X'), '')
}

const pip = subcommands('--python --proxy --cache-dir --log --timeout --retries', {
  'install|uninstall|sync': installs,
  'list|show|freeze|check|tree|help': harmless,
})

const run =
  launcher(`-p -n --python --with --with-requirements --from --spec --extra --group --package --project --env-file
  --name --index`)

export const PYTHON: ProgramTable = {
  'python|pypy|py': python,
  pip,
  uv: mayMove(
    subcommands('--directory --project --python --cache-dir --config-file', {
      'add|remove|sync|tool install|tool uninstall|tool upgrade|python install': installs,
      pip,
      publish: unlessDryRun(publishes),
      'run|tool run': run,
    }),
  ),
  uvx: run,
  'poetry|pdm|pipenv|pipx|hatch|flit|rye|pixi|maturin': mayMove(
    subcommands('-C --directory', {
      'install|add|remove|uninstall|update|upgrade|sync|inject': installs,
      'publish|upload': unlessDryRun(publishes),
      run,
    }),
  ),
  'conda|mamba|micromamba': subcommands('', {
    'install|create|update|remove|uninstall|env create|env update': installs,
    'list|info|env list': harmless,
    run,
  }),
  twine: subcommands('', { 'upload|register': publishes }),
  'setup.py': byWord(/^upload$/, publishes, byWord(/^install$/, installs)),
  'pytest|ruff|mypy|black': unknownEffects,
}
