import { expect, test } from 'vitest'
import { reachOf } from './reach.ts'

test('grants open hosts and ports, but never Beckon’s port, every port, or loopback as a host', () => {
  const scopes = ['network.external:*.example.com', 'network.send:localhost', 'network.external:pypi.org', 'git.push']
  const ports = ['sandbox.port:5432', 'sandbox.port:4747', 'sandbox.port', 'sandbox.*']
  expect(reachOf([...scopes, ...ports], { registries: ['pypi.org'] }, 'http://localhost:4747')).toEqual({
    hosts: ['*.example.com'],
    ports: [5432],
  })
})
