import { DAY_SECONDS } from '../../contract/common.ts'
import { authorityCovers, normalizeScope } from '../../core/scopes/scopes.ts'
import { isTracked } from './git.ts'

export const STARTER_SECONDS = 30 * DAY_SECONDS

/** With the interpreters, for `node --test` and `python -m pytest`. Each of the others runs the project's code too. */
const RUNS_TESTS = `npm npx pnpm yarn bun node vitest jest mocha playwright tsc eslint prettier biome
  python python3 pytest tox ruff mypy cargo go make mvn gradle dotnet rspec`.split(/\s+/)
const BUILD_FOLDERS = 'dist build out coverage target node_modules .next .turbo .pytest_cache'.split(' ')

/** How the programs that an agent runs are kept in bounds: by a sandbox, by the person's trust, or by asking. */
export type Programs = 'contained' | 'trusted' | 'asked'

/** What a coding agent does all day. It holds only what the person could approve. */
export function starterScopes(root: string | null, authority: string[], programs: Programs = 'contained'): string[] {
  // A folder that git tracks holds sources, whatever it is called.
  const built = root === null ? [] : BUILD_FOLDERS.filter((folder) => !isTracked(root, folder))
  const scopes = [
    ...(programs === 'trusted' ? RUNS_TESTS.map((program) => `shell.exec:${program}`) : []),
    // Installing runs the packages' scripts.
    ...(programs === 'asked' ? [] : ['package.install']),
    'git.commit',
    ...built.map((folder) => `filesystem.delete:${folder}`),
  ].map((scope) => normalizeScope(scope, root ?? undefined))
  return [...new Set(scopes)].filter((scope) => authorityCovers(authority, scope))
}
