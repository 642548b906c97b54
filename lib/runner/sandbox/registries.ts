import { join } from 'node:path'
import { PUBLIC_REGISTRIES } from '../../core/scopes/registries.ts'
import { textIn } from '../facts/repository.ts'

const NAMES_A_REGISTRY =
  /^(?:npm_config_(?:@.+:)?registry|(?:COREPACK|YARN)_NPM_REGISTRY(?:_SERVER)?|(?:PIP|UV)_(?:EXTRA_|DEFAULT_)?INDEX(?:_URL)?|GOPROXY|CARGO_REGISTRIES_\w+_INDEX)$/i
const PIP_SETTINGS = ['.config/pip/pip.conf', '.pip/pip.conf', 'Library/Application Support/pip/pip.conf']

const urlsIn = (text = ''): URL[] =>
  (text.match(/https?:\/\/[^\s,|"']+/g) ?? []).filter((url) => URL.canParse(url)).map((url) => new URL(url))

/** `~/.npmrc` is hidden for its tokens, so the registries that it names are handed on as variables. */
export function npmRegistries(home: string, env: NodeJS.ProcessEnv): Record<string, string> {
  const settings = textIn(env.npm_config_userconfig || env.NPM_CONFIG_USERCONFIG || join(home, '.npmrc'))
  const isSet = (name: string): boolean => Object.keys(env).some((each) => each.toLowerCase() === name)
  const named = [...settings.matchAll(/^\s*((?:@[\w.-]+:)?registry)\s*=(.*)/gm)].flatMap(([, name, value]) =>
    urlsIn(value).map(({ origin, pathname }) => [`npm_config_${name}`, origin + pathname] as const),
  )
  // A variable would outrank a project's own choice of registry, so the default is left unsaid.
  return Object.fromEntries(named.filter(([name, url]) => !isSet(name) && url !== 'https://registry.npmjs.org/'))
}

/** Those of the user's own settings. A project's settings do not count: a program can write them. */
export function ownRegistries(home: string, env: NodeJS.ProcessEnv): URL[] {
  const variables = Object.entries({ ...npmRegistries(home, env), ...env }).filter(([name]) =>
    NAMES_A_REGISTRY.test(name),
  )
  const pip = ['/etc/pip.conf', ...PIP_SETTINGS.map((file) => join(home, file))].flatMap(
    (file) => textIn(file).match(/^\s*(?:extra-)?index[-_]url\s*[=:].*/gm) ?? [],
  )
  return [...variables.map(([, value]) => value), ...pip].flatMap((text) => urlsIn(text))
}

export const registriesFor = (home: string, env: NodeJS.ProcessEnv): string[] => [
  ...new Set([...PUBLIC_REGISTRIES, ...ownRegistries(home, env).map(({ host }) => host)]),
]
