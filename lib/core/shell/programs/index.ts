import { byName, harmless, namesOf, type Program, type ProgramTable } from '../program.ts'
import { ARCHIVES } from './archives.ts'
import { awk } from './awk.ts'
import { beckon } from './beckon.ts'
import { DATABASES } from './databases.ts'
import { FILES } from './files.ts'
import { FINDERS } from './find.ts'
import { FORGES } from './forges.ts'
import { git } from './git.ts'
import { INFRA } from './infra.ts'
import { JAVASCRIPT } from './javascript.ts'
import { NETWORK } from './network.ts'
import { PYTHON } from './python.ts'
import { READERS } from './readers.ts'
import { SEARCHERS } from './searchers.ts'
import { sed } from './sed.ts'
import { SERVICES } from './services.ts'
import { TOOLCHAINS } from './toolchains.ts'
import { WRAPPERS } from './wrappers.ts'

const SHELL_BUILTINS = 'echo|true|false|:|pwd|type|shift|umask|ulimit|jobs|dirs|times|help|unalias|disown'

const TABLES: ProgramTable[] = [
  {
    [SHELL_BUILTINS]: harmless,
    'awk|gawk|mawk|nawk': awk,
    'sed|gsed': sed,
    git,
    set: (call) => call.args.length === 0 && call.reveal('environment'),
    'beckon|beckon-inbox|beckon.js': beckon,
  },
  FORGES,
  READERS,
  SEARCHERS,
  FINDERS,
  FILES,
  ARCHIVES,
  WRAPPERS,
  NETWORK,
  JAVASCRIPT,
  PYTHON,
  TOOLCHAINS,
  INFRA,
  SERVICES,
  DATABASES,
]

const PROGRAMS = new Map(TABLES.flatMap((table) => [...byName(table)]))

/** The table's entry for a program, whatever its case, version (`python3.12`) or Windows ending. */
export function findProgram(name: string): Program | undefined {
  const bare = name.toLowerCase().replace(/\.(?:exe|cmd)$/, '')
  return PROGRAMS.get(bare.replace(/^(python|pip|pypy)[\d.]+$/, '$1'))
}

export function isShellBuiltin(name: string): boolean {
  return name === 'set' || namesOf(SHELL_BUILTINS).includes(name)
}
