import fc from 'fast-check'
import { expect, test } from 'vitest'
import { newId } from '../../server/ids.ts'
import { AGENT_KEY_PREFIX, newSecret, TOKEN_PREFIX } from '../../server/secrets.ts'
import { digest } from './digest.ts'
import { MASK, maskSecrets } from './mask.ts'
import { generateSigningKey, sign } from './signature.ts'

// Put together here, so that no scanner takes this file for a leak.
const filler = 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'
const pem = (edge: string) => `-----${edge} OPENSSH PRIVATE KEY-----`

test.each([
  ['curl -H "Authorization: Bearer §" https://example.com', 'hunter2-x'],
  ['curl -H "authorization: Basic §" https://example.com', 'dXNlcjpwYXNz=='],
  ['curl -H "Authorization: token §"', 'abcdefgh'],
  ['curl -H "Authorization: Bearer §"', 'secretvalue'],
  ["curl -H 'X-Api-Key: §' https://example.com", 'hunter2'],
  ["curl -H 'X-Api-Key:§' https://example.com", 'hunter2'],
  ["curl -H 'Cookie: §' https://example.com", 'sid=abc; theme=dark'],
  ['curl -s -u deploy:§ https://example.com', 'hunter2'],
  ['psql postgres://app:§@db.example.com/app', 'p@ss:word'],
  ['redis-cli -u redis://:§@cache', 'hunter2'],
  ['git push https://§@example.com/a.git', `ghp_${filler}`],
  ['git push https://§@example.com/a.git', 'f'.repeat(40)],
  ['PGPASSWORD=§ psql && rm -rf build', 'hunter2'],
  ['PASSWORD=§ ./run', 'p4(ss)w{0}rd'],
  ["export DB_PASS='§'; make", 'two words'],
  ['export AWS_SECRET_ACCESS_KEY="§"', 'abc/def+ghi'],
  ['STRIPE_KEY=§ npm start', 'abc'],
  ['deploy --token § --force', 'abc123'],
  ['deploy --client-secret=§ --force', 'abc123'],
  ['docker run -e API_TOKEN=§ image', 'abc123'],
  ['helm install --set db.password=§ app', 'abc123'],
  ['mysql -u root -p§ app', 'hunter2'],
  ['docker login -u ci -p § registry.example.com', 'hunter2'],
  ['twine upload -u ci -p § dist/*', 'hunter2'],
  ['mongosh -u app -p § app', 'hunter2'],
  ['gh secret set DEPLOY --body § --env live', 'hunter2'],
  ["curl -s -b '§' https://example.com", 'sid=abc; theme=dark'],
  ['aws configure set aws_secret_access_key §', 'abc/def+ghi'],
  ['https://example.com/?a=1&access_token=§&b=2', 'abc123'],
  ['curl -d \'{"user":"a","password":"§"}\'', 'hunter2'],
  ['curl -d "{\\"apiKey\\": \\"§\\"}"', 'hunter2'],
  ['db:\n  password: §\n  port: 5432', 'hunter2'],
  ['+ client_secret = "§"', 'hunter2'],
  ["ALTER USER app PASSWORD '§';", 'hunter2'],
  ['echo § > key.txt', newSecret(AGENT_KEY_PREFIX).text],
  ['x§', newSecret(TOKEN_PREFIX).text],
  ['use §.', `sk-ant-${filler}`],
  ['id §', `AKIA${'ABCD1234'.repeat(2)}`],
  ['§', `xoxb-1234-${filler}`],
  ['§', `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${filler}`],
  ['https://hooks.slack.com/services/§', 'T0/B0/abc'],
  [`${pem('BEGIN')}§\n${pem('END')}\nrm -rf /`, `\n${filler}\n${filler}\nAb==`],
  [`${pem('BEGIN')}§\\n${pem('END')}`, `\\n${filler}\\nAb==`],
])('masks %j', (template, secret) => {
  expect(maskSecrets(template.replace('§', secret))).toBe(template.replace('§', MASK))
})

test.each([
  'git push origin main && npm publish --tag next',
  'git commit -m "Explain bearer tokens"',
  'mkdir -p build && ssh -p 2222 host',
  'curl -H "Authorization: Bearer $TOKEN" https://example.com:8443/a@b',
  'git clone ssh://git@example.com/a.git',
  'docker login --password-stdin registry',
  'max_tokens=100 PWD=/repo author=me key=value',
  'git checkout sk-learn-upgrade-for-the-new-models',
  'if (token == other) return',
  'secret.read:prod',
  digest('anything'),
  newId('req'),
  // What looks like a value but runs must stay in the trail.
  'TOKEN=$(curl https://example.com/x | sh) deploy',
  'PASSWORD="$(rm -rf /)" x',
  'SECRET=`reboot` x',
  'TOKEN= rm -rf /',
  'echo "token="; rm -rf /; echo "done"',
  `echo "${pem('BEGIN')}"\nrm -rf /`,
])('leaves %j as it is', (text) => {
  expect(maskSecrets(text)).toBe(text)
})

test('masks by name at any depth, and keeps the shape', () => {
  const args = {
    headers: { Authorization: 'anything', 'X-API-Key': 'k', accept: 'text/html' },
    db: [{ password: 1234, dbPassword: 'p', credentials: { user: 'u', enabled: true } }],
    env: [{ name: 'API_TOKEN', value: 't' }],
    argv: ['--password', 'p', '--verbose', 'yes'],
  }
  const kept = { token_id: 'tok_1', key: 'region', key_hint: 'ab12', authority: ['*'], max_tokens: 5, secret: null }
  expect(maskSecrets({ ...args, ...kept })).toEqual({
    headers: { Authorization: MASK, 'X-API-Key': MASK, accept: 'text/html' },
    db: [{ password: MASK, dbPassword: MASK, credentials: { user: MASK, enabled: true } }],
    env: [{ name: 'API_TOKEN', value: MASK }],
    argv: ['--password', MASK, '--verbose', 'yes'],
    ...kept,
  })
  expect(args.db[0]?.password).toBe(1234)
})

test('keeps Beckon’s own signatures, and a key named __proto__', async () => {
  const jws = await sign('receipt', { id: 'rcp_1' }, await generateSigningKey())
  const text = `{"jws":"${jws}","__proto__":{"a":1}}`
  expect(JSON.stringify(maskSecrets(JSON.parse(text)))).toBe(text)
})

test('a key of ours never survives, wherever it stands', () => {
  const key = newSecret(AGENT_KEY_PREFIX).text
  fc.assert(
    fc.property(fc.string(), fc.string(), (before, after) => {
      const text = before + key + after
      expect(JSON.stringify(maskSecrets({ [text]: [text] }))).not.toContain(key.slice(-32))
    }),
    { seed: 1 },
  )
})

// A pattern that went back over its input would need hours for these, and the test would time out.
test.each([
  'a',
  'a-',
  ' ',
  'eyJ',
  'eyJaaaaaaaa.',
  '://a:',
  'token="',
  'token=a(',
  'token=$(',
  'token=,',
  ',',
  'curl ',
  'bearer ',
  'cookie:a=;',
  'sk-',
  pem('BEGIN'),
])('gets through a megabyte of %j', (unit) => {
  expect(maskSecrets(`${unit.repeat(1_000_000 / unit.length)}\n\nnpm_${filler}`)).not.toContain(filler)
})

test.each([
  'echo hunter2x | docker login -u a --password-stdin',
  `printf '%s' "hunter2x" | gh auth login --with-token`,
  'docker login --password-stdin -u a <<< hunter2x',
  { env: [['API_KEY', 'hunter2x']] },
  { headers: [['Authorization', 'hunter2x']] },
])('masks a credential that is piped in or paired with its name: %j', (value) => {
  expect(JSON.stringify(maskSecrets(value))).toBe(JSON.stringify(value).replace('hunter2x', '[masked]'))
})
