import { join, resolve } from 'node:path'
import { z } from 'zod'
import { isLoopback } from '../../core/scopes/hosts.ts'
import type { OidcSettings } from '../context.ts'
import { beckonHome } from '../host/home.ts'
import { StartupError } from '../startup-error.ts'

export interface Settings {
  /** 0 takes any free port. */
  port: number
  host: string
  dataDir: string
  /** Without one, the embedded database in `dataDir` is used. */
  databaseUrl: string | undefined
  /** An origin. Without one, the address that the server listens on. */
  publicUrl: string | undefined
  allowedHosts: string[]
  logLevel: string
  metricsToken: string | undefined
  /** 0 turns the embedded database's timed backups off. */
  backupEveryMinutes: number
  backupsKept: number
  slackApiUrl: string | undefined
  oidc: OidcSettings | undefined
}

/** The command line's flags, which win over the environment. */
export interface SettingFlags {
  port?: string | undefined
  host?: string | undefined
  dataDir?: string | undefined
}

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent']

const wholeNumber = (min: number, max: number): z.ZodType<number, string> =>
  z
    .string()
    .refine((text) => /^\d+$/.test(text) && +text >= min && +text <= max, `a whole number from ${min} to ${max}`)
    .transform(Number)

const origin = z
  .string()
  .refine(
    (text) => /^https?:\/\/[^/?#@]+\/*$/i.test(text) && URL.canParse(text),
    'an http or https address with no path, such as https://beckon.example.com',
  )
  .transform((text) => new URL(text).origin)

const postgresUrl = z
  .string()
  .refine(
    (text) => /^postgres(ql)?:\/\//.test(text) && URL.canParse(text.replace('@/', '@localhost/')),
    'like postgres://user:password@host:5432/database, with special characters percent-encoded',
  )

const hostNames = z
  .string()
  .regex(/^[\w.\s,-]+$/, 'host names without scheme or port, separated by commas')
  .transform((text) =>
    text
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean),
  )

const logLevel = z
  .string()
  .toLowerCase()
  .refine((text) => LOG_LEVELS.includes(text), `one of ${LOG_LEVELS.join(', ')}`)

/** Reads the first of `sources` that is set. The value stays out of the error, since it may hold a password. */
function read<T>(schema: z.ZodType<T, string>, sources: Record<string, string | undefined>): T | undefined {
  const isSet = ([name, text]: [string, string | undefined]): boolean =>
    name.startsWith('--') ? text !== undefined : Boolean(text?.trim())
  const [name, text] = Object.entries(sources).find(isSet) ?? []
  if (text === undefined) return undefined
  if (!text.trim()) throw new StartupError(`${name} must not be empty.`)
  const parsed = schema.safeParse(text.trim())
  if (!parsed.success) throw new StartupError(`${name} must be ${parsed.error.issues[0]?.message}.`)
  return parsed.data
}

const issuerUrl = z
  .string()
  .refine(
    (text) =>
      /^https?:\/\/[^?#@]+$/i.test(text) &&
      URL.canParse(text) &&
      (/^https/i.test(text) || isLoopback(new URL(text).hostname)),
    'an https address, such as https://accounts.google.com (http only on this machine)',
  )
  .transform((text) => text.replace(/(?:\/\.well-known\/openid-configuration)?\/*$/, ''))

function readOidc(env: NodeJS.ProcessEnv): OidcSettings | undefined {
  const names = ['BECKON_OIDC_ISSUER', 'BECKON_OIDC_CLIENT_ID', 'BECKON_OIDC_CLIENT_SECRET']
  const values = names.map((name, index) => read(index === 0 ? issuerUrl : z.string(), { [name]: env[name] }))
  const [issuer, clientId, clientSecret] = values
  if (issuer && clientId && clientSecret) return { issuer, clientId, clientSecret }
  if (!values.some(Boolean)) return undefined
  throw new StartupError(
    `${names.filter((_, index) => !values[index]).join(' and ')} must be set too, for single sign-on.`,
  )
}

export function readSettings(flags: SettingFlags = {}, env: NodeJS.ProcessEnv = process.env): Settings {
  const from = (...names: string[]): Record<string, string | undefined> =>
    Object.fromEntries(names.map((name) => [name, env[name]]))
  const dataDir = read(z.string(), { '--data-dir': flags.dataDir, ...from('BECKON_DATA_DIR') })
  return {
    port: read(wholeNumber(0, 65535), { '--port': flags.port, ...from('BECKON_PORT', 'PORT') }) ?? 4680,
    host: read(z.string(), { '--host': flags.host, ...from('BECKON_HOST') }) ?? '127.0.0.1',
    dataDir: resolve(dataDir ?? join(beckonHome(env), 'data')),
    databaseUrl: read(postgresUrl, from('DATABASE_URL')),
    publicUrl: read(origin, from('BECKON_PUBLIC_URL')),
    allowedHosts: read(hostNames, from('BECKON_ALLOWED_HOSTS')) ?? [],
    logLevel: read(logLevel, from('BECKON_LOG_LEVEL')) ?? 'info',
    metricsToken: read(
      z.string().regex(/^\S{16,}$/, 'at least 16 characters with no space'),
      from('BECKON_METRICS_TOKEN'),
    ),
    backupEveryMinutes: read(wholeNumber(0, 10_080), from('BECKON_BACKUP_MINUTES')) ?? 60,
    backupsKept: read(wholeNumber(1, 10_000), from('BECKON_BACKUPS_KEPT')) ?? 24,
    slackApiUrl: read(
      z.url({ protocol: /^https?$/, error: 'an http or https address, such as https://slack.com/api/' }),
      from('BECKON_SLACK_API_URL'),
    ),
    oidc: readOidc(env),
  }
}

/** The address at which this machine reaches a server that listens on `host`. */
export function localUrl({ host, port }: Pick<Settings, 'host' | 'port'>): string {
  const name = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host
  return `http://${name.includes(':') ? `[${name}]` : name}:${port}`
}
