import { CREDENTIAL_STORES, isCredentialName, PERSONAL_STORES } from './credentials.ts'
import { matchSegment } from './glob.ts'
import { baseName, fromHome } from './paths.ts'

// What is a secret, by its name. Paths are normalised, and may hold globs.

/** Toolchains cannot run without these, so no sandbox hides them. */
const TOOL_SETTINGS =
  '.nuget/NuGet/NuGet.Config .microsoft/usersecrets .bundle/config .hex/hex.config .sbt/.credentials'
const NOTEBOOKS = ['Calendars', 'Application Support/AddressBook', 'Group Containers/group.com.apple.notes']

/** Every store of secrets, from the home folder. */
export const SECRET_STORES: readonly string[] = [
  ...CREDENTIAL_STORES,
  ...PERSONAL_STORES,
  ...TOOL_SETTINGS.split(' '),
  ...NOTEBOOKS.map((name) => `Library/${name}`),
]
const STORES = SECRET_STORES.map((store) => store.toLowerCase().split('/'))
const PUBLIC_IN_A_STORE = /\.pub$|^\.ssh\/(?:config|known_hosts|authorized_keys)$|^\.aws\/config$/

const ENV_FILE = /^\.(?:env|envrc|flaskenv|dev\.vars)(?:[._-]|$)|\.env(?:\.|$)/
const KEY_FILE =
  /^(?:id_(?:rsa|dsa|ecdsa|ed25519)|ssh_host_\w+_key$)|\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab)$/
const CREDENTIAL_FILE = new RegExp(
  [
    /^\.(?:netrc|pgpass|pypirc|git-credentials|htpasswd|secrets?|(?:\w+[_-])?token|api[_-]?key|vault[_-]?(?:token|pass\w*)(?:\.txt)?)$/,
    /(?:^|[._-])(?:secrets?|credentials)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|properties|txt|tfvars|xml|exs)$/,
    /^(?:service[_-]?account|client_secret|.*firebase-adminsdk)[^/]*\.json$/,
    /^(?:wp-config\.php|local\.settings\.json|(?:key|keystore|signing)\.properties|terraform\.tfvars)$/,
    /^(?:[\w-]+[_-])?(?:api[_-]?keys?|token|passwords?)\.txt$/,
    /\.tfstate(?:\.backup)?$|(?:^|\.)kubeconfig(?:\.ya?ml)?$/,
  ]
    .map(({ source }) => source)
    .join('|'),
)
const HOLDS_NONE =
  /(?:^|[._-])(?:examples?|sample|template|tmpl|tpl|dist|defaults?|schema|pub|public|enc|sealed|external)(?:[._-]|$)|\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|mdx?|html|j2)$/
const CERTIFICATE = /^(?!.*(?:key|priv)).*(?:cert|chain|bundle|crt|csr|(?:^|[._-])(?:root)?ca(?=[._-])).*\.pem$/
const OF_THE_SYSTEM = /^\/(?:etc\/(?:g?shadow|ssl\/private)|proc\/[^/]+\/environ|(?:var\/)?run\/secrets)(?:\/|$)/

/** Where any program keeps its sign-in, below a folder of its own in the home folder. */
const A_PROGRAMS_SIGN_IN =
  /^\.(?:config\/|local\/share\/)?[^/]+\/\.?(?:auth|oauth\w*|credentials?|(?:access[_-])?tokens?|api[_-]?key|secrets?)(?:\.(?:json|ya?ml|toml|txt))?$/

function isInStore(path: string): boolean {
  const segments = path.split('/')
  // A glob counts where it spells the start of the name.
  const meets = (name: string, at: number): boolean =>
    /^\.?[^.*?[]/.test(segments[at] ?? '') && matchSegment(segments[at] ?? '', name)
  return STORES.some((store) => store.every(meets))
}

/** Whether a path names a secret, or a store of them. `home` is the home folder, where known. */
export function isSecretPath(path: string, home?: string): boolean {
  const inHome = fromHome(path, home)?.toLowerCase()
  if (inHome && isInStore(inHome)) return !PUBLIC_IN_A_STORE.test(inHome)
  if (OF_THE_SYSTEM.test(path) || A_PROGRAMS_SIGN_IN.test(inHome ?? '')) return true
  const name = baseName(path).slice(-255).toLowerCase().replace(/[*?]/g, '')
  if (HOLDS_NONE.test(name) || CERTIFICATE.test(name)) return false
  // A chart's template and a translation only speak of secrets.
  const describes = /\/(?:templates|locales?|i18n|lang)\//.test(path)
  return ENV_FILE.test(name) || KEY_FILE.test(name) || (CREDENTIAL_FILE.test(name) && !describes)
}

export const isEnvFile = (path: string): boolean => ENV_FILE.test(baseName(path).toLowerCase())

/** Settings that most often hold no secret, so that only their text can tell. */
export const mayHoldSecret = (path: string): boolean =>
  /^\.(?:npmrc|yarnrc\.yml|(?:ba|z)shrc|zshenv|(?:bash_|z)?profile|mcp\.json|claude\.json)$|^(?:auth\.json|nuget\.config|credentials|settings\.xml|(?:appsettings|application)[\w.-]*\.(?:json|ya?ml))$|\.(?:properties|tfvars|pem)$/i.test(
    baseName(path),
  )

/** Whether a search looks for a credential by its name in the person's own settings, such as `~/.zshrc`. */
export const seeksSecret = (path: string, patterns: readonly string[] = [], home?: string): boolean =>
  patterns.length > 0 &&
  /^\.[^/]+$/.test(fromHome(path, home) ?? '') &&
  mayHoldSecret(path) &&
  patterns.some((pattern) => pattern.split(/\W+/).some(isCredentialName))

/** Whether printing the variable of this name shows a secret. */
export const isSecretVariable = (name: string): boolean =>
  /^[A-Z][A-Z\d_]*$/.test(name) &&
  (isCredentialName(name) || /(?:DATABASE|DB|POSTGRES|REDIS|MONGO(?:DB)?)_UR[LI]$|CONNECTION_?STRING/.test(name)) &&
  !/_(?:SOCK|PATH|FILE|DIR|ID|NAME|TOKENS)$|PUBLIC/.test(name)
