import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, rmSync, statfsSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { testClient } from '../lib/server/testing/http.ts'
import { copyEmbeddedTemplate } from '../lib/server/testing/template.ts'
import { test as base, expect, expectOneLine, scratchDir } from './fixtures/index.ts'
import { expectVerified } from './fixtures/proof.ts'

const MIB = 2 ** 20

/** Mounts a file system on a new folder. A test asks for it before its servers, so that they stop first. */
const test = base.extend<{ mount(...args: string[]): string }>({
  mount: async ({}, use) => {
    const mounted: string[] = []
    await use((...args) => {
      const folder = scratchDir()
      base.skip(spawnSync('mount', [...args, folder]).status !== 0, 'This needs the right to mount a file system.')
      mounted.push(folder)
      return folder
    })
    for (const folder of mounted) execFileSync('umount', ['--lazy', folder])
  },
})

const question = (size: number) => ({
  dimension: 'information',
  question: 'Room?',
  context: crypto.getRandomValues(Buffer.alloc(size / 2)).toString('hex'),
})
const idsIn = async (client) => (await client.get('/requests?limit=1000')).body.items.map(({ id }) => id)

function fill(disk: string, freeBytes: number): () => void {
  const { bavail, bsize } = statfsSync(disk)
  writeFileSync(join(disk, 'ballast'), Buffer.alloc(bavail * bsize - freeBytes))
  return () => rmSync(join(disk, 'ballast'))
}

for (const [first, freeBytes] of [
  ['the log', 15 * MIB],
  ['a table', MIB / 4],
] as const) {
  test(`when ${first} fills the disk, calls and health get 503 until there is room`, async ({ mount, newTeam }) => {
    const disk = mount('-t', 'tmpfs', '-o', 'size=128m', 'tmpfs')
    await copyEmbeddedTemplate(join(disk, 'postgres'))
    const { server, admin, addAgent } = await newTeam({
      postgres: null,
      template: false,
      env: { BECKON_DATA_DIR: disk },
    })
    const agent = await addAgent()
    const health = () => fetch(`${server.url}/api/health`)
    const acknowledged: string[] = []
    const askUntilRefused = async () => {
      for (;;) {
        const { status, body } = await agent.post('/requests', question(60_000))
        if (status !== 201) return expect([status, body.detail]).toEqual([503, expect.stringMatching(/disk.*full/)])
        acknowledged.push(body.id)
      }
    }

    let makeRoom = fill(disk, freeBytes)
    await askUntilRefused()
    expect([(await health()).status, await (await health()).text()]).toEqual([503, expect.stringMatching(/disk.*full/)])
    expect(server.process.output.stderr).toContain('The disk is full.')
    expect(server.process.output.stderr.includes('The embedded database stopped.')).toBe(first === 'the log')
    makeRoom()
    await expect.poll(async () => (await health()).status).toBe(200)
    expect((await agent.post('/requests', question(10))).status).toBe(201)

    makeRoom = fill(disk, 0)
    await askUntilRefused()
    expect((await server.stop('SIGTERM')).code).toBe(0)
    makeRoom()
    await server.start()
    expect(await idsIn(admin)).toEqual(expect.arrayContaining(acknowledged))
    await expectVerified(server.url, (await admin.get('/audit/export')).body)
  })
}

test('a first start on a disk with no room says so, and leaves nothing half made', async ({ mount, newServer }) => {
  const disk = mount('-t', 'tmpfs', '-o', 'size=8m', 'tmpfs')
  const server = await newServer({ postgres: null, template: false, env: { BECKON_DATA_DIR: disk } })
  expect(await server.run(['serve', '--port', '0'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^beckon: The disk .* is full/),
  })
  expect(statfsSync(disk).bavail).toBeGreaterThan(1000)
})

test('a power cut loses nothing acknowledged, from the first start on', async ({ mount, newTeam, newServer }) => {
  const [image, cut] = [join(scratchDir(), 'image'), join(scratchDir(), 'image')]
  writeFileSync(image, '')
  truncateSync(image, 160 * MIB)
  test.skip(spawnSync('mkfs.ext4', ['-q', image]).status !== 0, 'This needs mkfs.ext4.')
  const on = (disk: string) => ({ postgres: null, template: false, env: { BECKON_DATA_DIR: join(disk, 'data') } })
  // Left alone, ext4 would write its journal every five seconds.
  const { server, admin, addAgent } = await newTeam(on(mount('-o', 'loop,commit=600', image)))
  const agent = await addAgent()
  const acknowledged: string[] = []
  while (acknowledged.length < 100) acknowledged.push((await agent.post('/requests', question(2000))).body.id)
  await server.stop()
  // The image has only what reached the device, and not what the system still holds in memory.
  cpSync(image, cut)

  const after = await newServer(on(mount('-o', 'loop', cut)))
  await after.start()
  expect((await idsIn(testClient(after.url, admin.token))).sort()).toEqual(acknowledged.sort())
})

test('a database that has gone from beside its backups is not replaced by an empty one', async ({ newServer }) => {
  const server = await newServer({ postgres: null, template: false })
  mkdirSync(join(server.dataDir, 'backups'))
  writeFileSync(join(server.dataDir, 'backups/timed-20300101T000000Z.jsonl.gz'), '')
  expectOneLine(await server.run(['serve', '--port', '0']), /is missing.*beckon restore \S+timed-2030/)
})
