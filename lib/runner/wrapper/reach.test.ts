import { expect, test } from 'vitest'
import { judge } from './reach.ts'

// These addresses are only judged. Nothing connects to them.
const reach = {
  hosts: ['api.example.com', '*.cdn.example', '127.0.0.2', 'team.example'],
  ports: [5432, 4680],
  registries: ['registry.example', 'mirror.example:8080'],
  beckons: ['http://127.0.0.1:4680', 'https://team.example'],
}

test.each([
  ['API.example.com.', 443, '203.0.113.5', 'open'],
  ['a.cdn.example', 443, '203.0.113.5', 'open'],
  ['evilcdn.example', 443, '203.0.113.5', 'closed'],
  ['api.example.com', 8080, '127.0.0.1', 'closed'],
  ['api.example.com', 80, '169.254.1.1', 'closed'],
  ['api.example.com', 80, '::ffff:127.0.0.1', 'closed'],
  ['registry.example', 443, '203.0.113.5', 'downloads'],
  ['registry.example', 22, '203.0.113.5', 'closed'],
  ['mirror.example', 8080, '203.0.113.5', 'downloads'],
  ['localhost', 5432, '::1', 'open'],
  ['localhost', 5433, '::1', 'closed'],
  ['localhost', 4680, '::1', 'closed'],
  ['127.0.0.2', 80, '127.0.0.2', 'open'],
  ['127.0.0.2', 4680, '127.0.0.2', 'closed'],
  ['team.example', 443, '203.0.113.5', 'closed'],
])('%s:%i at %s is %s', (host, port, address, verdict) => {
  expect(judge(reach, { host, port, addresses: [address] })).toBe(verdict)
})

test.each(['127.0.0.1', '127.1', '0.0.0.0', '[::1]', '[::]', '[::ffff:7f00:1]', '2130706433', '169.254.1.1'])(
  'a grant of every host does not open %s',
  (host) => expect(judge({ ...reach, hosts: ['*'] }, { host, port: 8080 })).toBe('closed'),
)
