import { resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { knownHosts } from './hosts.ts'
import { localUrl, readSettings } from './settings.ts'

describe('settings', () => {
  test('by default Beckon is embedded and on loopback, and an empty variable is an unset one', () => {
    expect(readSettings({}, { BECKON_HOME: '/home/b', DATABASE_URL: '', BECKON_PORT: ' ' })).toMatchObject({
      host: '127.0.0.1',
      port: 4680,
      dataDir: resolve('/home/b/data'),
      databaseUrl: undefined,
      metricsToken: undefined,
    })
  })

  test('a flag wins over the environment', () => {
    expect(readSettings({ port: '0' }, { BECKON_PORT: '1', PORT: '2' }).port).toBe(0)
    expect(readSettings({}, { BECKON_PORT: '1', PORT: '2' }).port).toBe(1)
  })

  test('values read the same from a file with CRLF, capitals or a final slash', () => {
    const env = { BECKON_PUBLIC_URL: 'HTTPS://Beckon.Example.com:443/\r', BECKON_LOG_LEVEL: 'WARN\r', PORT: '80\r' }
    expect(readSettings({}, env)).toMatchObject({ publicUrl: 'https://beckon.example.com', logLevel: 'warn', port: 80 })
  })

  test('single sign-on takes all three of its settings, and an issuer that cannot be overheard', () => {
    const withIssuer = (BECKON_OIDC_ISSUER) =>
      readSettings({}, { BECKON_OIDC_ISSUER, BECKON_OIDC_CLIENT_ID: 'a', BECKON_OIDC_CLIENT_SECRET: 'b' })
    for (const end of ['', '/', '/.well-known/openid-configuration'])
      expect(withIssuer(`https://id.example.com/team${end}`).oidc?.issuer).toBe('https://id.example.com/team')
    expect(() => withIssuer('http://id.example.com')).toThrow('must be an https address')
    expect(() => withIssuer('')).toThrow('BECKON_OIDC_ISSUER must be set too')
  })

  test('an empty flag is refused, so that an unset shell variable cannot pick the real data', () => {
    expect(() => readSettings({ dataDir: '' }, {})).toThrow('--data-dir must not be empty.')
  })

  test.each([
    ['BECKON_PORT', '70000'],
    ['BECKON_PORT', '0x50'],
    ['BECKON_PUBLIC_URL', 'beckon.test'],
    ['BECKON_PUBLIC_URL', 'https://example.com/beckon'],
    ['BECKON_ALLOWED_HOSTS', 'https://example.com'],
    ['BECKON_LOG_LEVEL', 'loud'],
    ['BECKON_METRICS_TOKEN', 'short'],
    ['BECKON_BACKUPS_KEPT', '-3'],
    ['DATABASE_URL', 'mysql://root:hunter2@localhost/db'],
    ['DATABASE_URL', 'postgres://root:hun/ter2@localhost/db'],
  ])('%s=%s is refused by name, and not repeated', (name, value) => {
    const read = () => readSettings({}, { [name]: value })
    expect(read).toThrow(`${name} must be `)
    expect(read).not.toThrow(value)
  })

  test.each(['postgresql://a:b%2Fc@db:5432/x?sslmode=require', 'postgres://beckon@/beckon?host=/run/postgresql'])(
    '%s is a database URL',
    (url) => {
      expect(readSettings({}, { DATABASE_URL: url }).databaseUrl).toBe(url)
    },
  )

  test('the local address is one that can be opened', () => {
    expect(localUrl({ host: '0.0.0.0', port: 1 })).toBe('http://127.0.0.1:1')
    expect(localUrl({ host: '::1', port: 1 })).toBe('http://[::1]:1')
  })
})

describe('host names', () => {
  const isKnown = knownHosts(
    readSettings(
      {},
      { BECKON_PUBLIC_URL: 'https://beckon.example.com', BECKON_ALLOWED_HOSTS: 'A.internal, b.internal' },
    ),
  )

  test.each([
    'localhost:4680',
    '127.0.0.1',
    '[::1]:4680',
    '192.0.2.7:80',
    'beckon',
    'app.localhost',
    'Beckon.Example.com:443',
    'a.internal',
    undefined,
  ])('%s is known', (host) => expect(isKnown(host)).toBe(true))

  test.each(['example.com', 'localhost.example.com', '127.0.0.1.example.com', 'x.beckon.example.com'])(
    '%s is not',
    (host) => expect(isKnown(host)).toBe(false),
  )
})
