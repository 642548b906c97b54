import { isJsonNumber } from '../../contract/json.ts'
import { mapJson } from './map-json.ts'

export const MASK = '[masked]'

// Each pattern starts at a literal or at the edge of a word, and no two of its parts compete for the same
// characters, so the time taken grows in line with the text.

const TOKENS = new RegExp(
  `(?<![\\w-])(?:${[
    '(?:gh[pousr]|github_pat|npm|hf|dop_v1|shpat|[sr]k_live|[sr]k_test)_\\w{16,}',
    '(?:sk|glpat|pypi|xox[a-z]|xapp)-(?=[\\w-]{0,60}\\d|[\\w-]{0,60}[A-Z])[\\w-]{16,}',
    'whsec_[\\w+/=]{16,}',
    '(?:AKIA|ASIA)[A-Z0-9]{16}\\b',
    'AIza[\\w-]{30,}',
    '(?:ya29|SG|hvs)\\.[\\w.-]{20,}',
    'eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]{8,}',
  ].join('|')})|bk_[a-z]{1,20}_[0-9a-f]{16,}`,
  'g',
)
/** Only key material is taken, so that a command which follows an unfinished block stays in view. */
const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,40}PRIVATE KEY[A-Z ]{0,10}-----)(?:(?:\s|\\[nr]){1,20}\+?(?:[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/=]{1,15}(?=(?:\s|\\[nr]){1,20}\+?-----END)|(?:Proc-Type|DEK-Info): [\w,-]+))+/g
const URL_PASSWORD = /(:\/\/[^\s/:@'"]{0,200}:)([^\s/'"]{1,500})(?=@)/g
const URL_TOKEN = /(https?:\/\/)(\w{20,500})(?=@)/g
const WEBHOOK_PATH = /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)([\w/-]+)/g
const AUTHORIZATION =
  /(\bauthorization\\?["']?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?(?:[a-z]{3,10}[ \t]{1,4}(?=[\w$]))?)([\w.~+/=-]{6,})/gi
const BEARER = /(\bbearer[ \t]{1,4})((?![a-z]{1,15}\b(?![.~+/=-]\w))[\w.~+/=-]{6,})/gi
const COOKIE =
  /(\bcookie:[ \t]{0,4}|\bcurl\b[^\n;&|]{0,300}?\s-b ?["']?)([\w.-]+=[^\s'";&|]*(?:; ?[\w.-]+=[^\s'";&|]*)*)/gi
const USER_AND_PASSWORD = /(\bcurl\b[^\n;&|]{0,300}?\s(?:-u ?|--user[ =])["']?[^\s:'"]{1,100}:)([^\s'";&|]+)/g
const SHORT_OPTION =
  /(\b(?:mysql\w{0,8}|mariadb)\b[^\n;&|]{0,300}?\s-p|\b(?:sshpass|login|twine|mongo\w{0,8})\b[^\n;&|]{0,300}?\s-p ?|\bredis-cli\b[^\n;&|]{0,300}?\s-a |\bgh secret set\b[^\n;&|]{0,300}?\s(?:-b ?|--body[ =]))('[^'\n]{1,500}'|"[^"\n]{1,500}"|[^\s'";&|]+)/g
const SECRET_HEADER = /((?:-H|--header)[ =]?["'][\w-]{0,40}(?:api-?key|token|secret):)([^\s'"]+)/gi
const SETTING = /(\bset[ \t][^\s]{0,100}(?:password|secret|token|_key)[ \t]{1,4})([^\s'";&|<>=-][^\s'";&|<>]*)/gi
const PIPED_IN =
  /(\b(?:echo|printf) (?:-n |["']?%s["']? )?["']?)([^\s'";&|]{1,500})(?=["']? ?\|[^\n;&|]{0,300}?\s--(?:password-stdin|with-token)\b)/g
const HERE_STRING = /(--(?:password-stdin|with-token)\b[^\n;&|<]{0,300}<<< ?["']?)([^\s'";&|]+)/g
/** Each has two groups: what leads up to the credential, and the credential. */
const AFTER_LEAD = [
  URL_PASSWORD,
  URL_TOKEN,
  WEBHOOK_PATH,
  AUTHORIZATION,
  BEARER,
  COOKIE,
  SECRET_HEADER,
  USER_AND_PASSWORD,
  SHORT_OPTION,
  SETTING,
  PIPED_IN,
  HERE_STRING,
]

/** `NAME=`, `"name": `, `name: ` and `--name `; the value that follows is read by `VALUE`. */
const NAME =
  /(?<![\w-])(?:([\w-]+)(?:\\?["']?[ \t]{0,4}=(?!=)|\\?["']:|:(?=[ \t])|[ \t](?='))|(--[\w-]+)[ \t](?!-))[ \t]{0,4}/g
const VALUE = /(\\?["'])([^\n]{1,2000}?)\1|(?![{[(])[^\s'"\\;&|<>]*[^\s'"\\;&|<>,)}\]]/y

const SECRET_NAME =
  /(?:password|passwd|passphrase|secret|token|credentials?|(?:api|access|secret|private|signing|encryption|master|license|beckon)_?key|(?:^|_)(?:pass|auth|authorization|cookie)|_pwd|secret_key_base)$/
const isSecretName = (name: string): boolean =>
  SECRET_NAME.test(
    name
      .slice(-40)
      .replace(/(?<=[a-z])(?=[A-Z])|[-. ]/g, '_')
      .toLowerCase(),
  ) || /^[A-Z][A-Z0-9_]{0,100}_KEY$/.test(name)

/** A variable is no secret, and a substitution is a command, which the trail must show. */
const isShellCode = (value: string): boolean => /^["']?\$\{?[A-Z_][A-Z0-9_]*\}?["']?$|\$\(|`/.test(value)

/** Beckon's own signed statements are proofs to pass on, and open nothing. */
const isOwnSignature = (token: string): boolean =>
  token.startsWith('eyJ') && Buffer.from(token.slice(0, token.indexOf('.')), 'base64url').includes('"typ":"beckon-')

/** Masks only what is a credential wherever it stands. For names and scopes, where `a=b` means nothing. */
export const maskTokens = (text: string): string =>
  text.replace(TOKENS, (token) => (isOwnSignature(token) ? token : MASK))

function maskNamedValues(text: string): string {
  let masked = ''
  let from = 0
  let readTo = 0
  for (const match of text.matchAll(NAME)) {
    if (match.index < readTo || !isSecretName(match[1] ?? match[2] ?? '')) continue
    const start = match.index + match[0].length
    // In a shell, `TOKEN= rm -rf x` sets nothing and runs a command.
    if (/[^ \t]=[ \t]+$/.test(match[0].slice(-6)) || /^(?:authorization|cookie)$/i.test(match[1] ?? '')) continue
    VALUE.lastIndex = start
    const [value, quote = '', inner = ''] = VALUE.exec(text) ?? []
    if (value === undefined) continue
    if (!quote) readTo = start + value.length
    if (isShellCode(value) || (quote && /^\s|\s$/.test(inner))) continue
    masked += text.slice(from, start) + quote + MASK + quote
    from = start + value.length
    readTo = from
  }
  return masked + text.slice(from)
}

function maskText(text: string): string {
  let masked = maskTokens(text.replace(PRIVATE_KEY, `$1${MASK}`))
  for (const pattern of AFTER_LEAD)
    masked = masked.replace(pattern, (whole, lead: string, value: string) =>
      isShellCode(value) || /^(?:bearer|basic|digest)$/i.test(value) ? whole : lead + MASK,
    )
  return maskNamedValues(masked)
}

/** Whether the entry at `key` is marked as a secret by what stands beside it: `["--token", x]`, `["API_KEY", x]`, `{name, value}`. */
function isLabelledSecret(key: string, parent: object): boolean {
  if (Array.isArray(parent)) {
    const option: unknown = parent[Number(key) - 1]
    const label = parent.length === 2 ? /^(?:--|[A-Z])[\w-]+$/ : /^--[\w-]+$/
    return typeof option === 'string' && label.test(option) && isSecretName(option)
  }
  if (key !== 'value') return isSecretName(key)
  return Object.entries(parent).some(
    ([field, label]) => (field === 'name' || field === 'key') && typeof label === 'string' && isSecretName(label),
  )
}

const maskAll = (value: unknown): unknown =>
  mapJson(value, (item) => ((typeof item === 'string' && item !== '') || isJsonNumber(item) ? MASK : item))

/** A copy of a JSON value in which whatever looks like a credential, by its name or its shape, reads `[masked]`. */
export function maskSecrets<T>(value: T): T {
  return mapJson(
    value,
    (item, key, parent) => {
      if (parent && isLabelledSecret(key, parent)) return maskAll(item)
      return typeof item === 'string' ? maskText(item) : item
    },
    maskTokens,
  ) as T
}

const HOLDS_VALUES = /^(?:default|const|enum|examples)$/

/** `maskSecrets` for a JSON Schema. A field with a secret's name keeps its form, and loses only the values given for it. */
export function maskSchema<T>(schema: T, secret = false): T {
  return mapJson(schema, (item, key) => {
    if (HOLDS_VALUES.test(key)) return secret ? maskAll(item) : maskSecrets(item)
    if (typeof item === 'string') return maskText(item)
    return !secret && isSecretName(key) ? maskSchema(item, true) : item
  }) as T
}
