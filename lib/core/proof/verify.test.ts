import fc from 'fast-check'
import { createLocalJWKSet } from 'jose'
import { describe, expect, test } from 'vitest'
import { eventLine, GENESIS, MAX_SPAN, markOf, nextLink, signedLine } from './chain.ts'
import { canonicalJson, digest, sha256 } from './digest.ts'
import { generateSigningKey, publicJwk, sign } from './signature.ts'
import { verifyLines } from './verify.ts'

const key = await generateSigningKey()
const keys = createLocalJWKSet({ keys: [publicJwk(key)] })

/** An export with one checkpoint after each of `spans` events. */
async function exportOf(spans: number[], signer = key) {
  const lines: string[] = []
  let head = GENESIS
  for (const span of spans) {
    const marks: string[] = []
    for (let count = 0; count < span; count++) {
      const body = canonicalJson({ decision: 'deny', data: { n: head.seq, 10: 'é', 2: '\u2028' } })
      head = nextLink(head, sha256(body))
      marks.push(markOf(head))
      lines.push(eventLine(head, body))
    }
    lines.push(signedLine('checkpoint', head, await sign('checkpoint', { ...head, marks }, signer)))
  }
  return [...lines, signedLine('end', head, await sign('end', { ...head, iss: 'here', at: 'now' }, signer))]
}

/** What a careful forger does: numbers and hashes the events again, as far as the line at `last`. */
function rehash(lines: string[], last = lines.length) {
  let head = GENESIS
  return lines.map((line, index) => {
    const { kind, seq, hash, ...fields } = JSON.parse(line)
    if (index > last) return line
    if (kind !== 'event') return signedLine(kind, head, fields.jws)
    head = nextLink(head, digest(fields))
    return eventLine(head, canonicalJson(fields))
  })
}

async function faultIn(lines: string[]) {
  const verdict = await verifyLines(lines, keys)
  return 'line' in verdict ? verdict.line : verdict
}

const lines = await exportOf([3, 1, 4])
const everyLine = lines.map((line, index) => ({ line, index, number: index + 1 }))
const everyEvent = everyLine.filter(({ line }) => line.includes('"event"'))
const allow = (line: string) => line.replace('"deny"', '"allow"')

describe('an export', () => {
  test('verifies, also when empty, saved by Windows, or read and written again', async () => {
    const whole = { ok: true, kind: 'export', events: 8, checkpoints: 3, issuer: 'here' }
    expect(await verifyLines(lines, keys)).toMatchObject(whole)
    const windows = [`\uFEFF${lines[0]}`, ...lines.slice(1), '', ''].map((line) => `${line}\r`)
    expect(await verifyLines(windows, keys)).toMatchObject(whole)
    expect(
      await verifyLines(
        lines.map((line) => JSON.stringify(JSON.parse(line))),
        keys,
      ),
    ).toMatchObject(whole)
    expect(await verifyLines(await exportOf([]), keys)).toMatchObject({ ok: true, events: 0 })
  })

  test.each(everyLine)(
    'names line $number when it is removed, cut, repeated, moved or added to',
    async ({ line, index, number }) => {
      expect(await faultIn(lines.toSpliced(index, 1))).toBe(number)
      expect(await faultIn(lines.slice(0, index))).toBe(number)
      expect(await faultIn([...lines.slice(0, index), line.slice(0, 40)])).toBe(number)
      expect(await faultIn(lines.toSpliced(index, 0, line))).toBe(number + 1)
      expect(await faultIn(lines.with(index, line.replace('{', '{"note":"x",')))).toBe(number)
      expect(await faultIn(lines.with(index, line.replace('{', '{"seq":99,')))).toBe(number)
      for (const other of everyLine.slice(number))
        expect(await faultIn(lines.with(index, other.line).with(other.index, line))).toBe(number)
    },
  )

  test.each(everyEvent)(
    'names line $number although the hashes were worked out again',
    async ({ line, index, number }) => {
      const edited = lines.with(index, allow(line))
      expect(await faultIn(edited)).toBe(number)
      expect(await faultIn(rehash(edited, index))).toBe(number)
      expect(await faultIn(rehash(edited))).toBe(number)
      expect(await faultIn(rehash(lines.toSpliced(index, 1)))).toBe(number)
      expect(await faultIn(rehash(lines.toSpliced(index, 0, allow(line))))).toBe(number)
      expect(await faultIn(lines.with(index, line.replace('{', '{"decision":"allow",')))).toBe(number)
    },
  )

  test('names the line of any one changed character', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...everyLine),
        fc.nat(),
        fc.constantFrom(...'0aB_"{,.\\'),
        async ({ line, index, number }, place, character) => {
          const at = place % line.length
          fc.pre(line[at] !== character)
          expect(await faultIn(lines.with(index, line.slice(0, at) + character + line.slice(at + 1)))).toBe(number)
        },
      ),
      { seed: 1, numRuns: 400 },
    )
  })

  test('refuses a change to the spare bits of a signature', async () => {
    const end = lines.at(-1) as string
    const next = String.fromCharCode(end.charCodeAt(end.length - 3) + 1)
    expect(await faultIn(lines.with(-1, `${end.slice(0, -3)}${next}"}`))).toBe(lines.length)
  })

  test('refuses a checkpoint passed off as the end, a stranger’s key, and a trail stripped of its checkpoints', async () => {
    expect(await faultIn(lines.slice(0, 4).concat((lines[3] as string).replace('checkpoint', 'end')))).toBe(5)
    expect(await verifyLines(await exportOf([2], await generateSigningKey()), keys)).toMatchObject({
      ok: false,
      problem: expect.stringContaining('not among the given keys'),
    })
    const stripped = lines.with(4, allow(lines[4] as string)).filter((line) => !line.includes('checkpoint'))
    expect(await verifyLines(rehash(stripped), keys)).toMatchObject({ ok: false, line: 1, proven_events: 0 })
  })

  test('names a checkpoint removed from between two long spans', async () => {
    const long = (await exportOf([600, MAX_SPAN, 10])).toSpliced(600, 1)
    expect(await verifyLines(long, keys)).toMatchObject({ ok: false, line: 601 })
  })

  test.each([
    '',
    'null',
    '[]',
    'hello',
    '{"kind":"event","seq":1,"x":1e999}',
    `{"kind":"event","seq":1,"x":${'['.repeat(20_000)}${']'.repeat(20_000)}}`,
  ])('calls a file of nonsense a fault at line 1 (%#)', async (text) => expect(await faultIn([text])).toBe(1))
})

const shown = { question: 'Push?' }
const claims = { id: 'rcp_1', agent: { id: 'agt_1' }, approvers: [], scopes: ['git.push'], shown_digest: digest(shown) }
const jws = await sign('receipt', claims, key)

describe('a receipt', () => {
  const receipt = { ...claims, agent_id: 'agt_1', jws, shown, uses: [] }
  const check = (value: unknown) =>
    verifyLines((typeof value === 'string' ? value : JSON.stringify(value, null, 2)).split('\n'), keys)

  test.each([jws, `\uFEFF${jws}\r\n\r\n`, `"${jws}"`, { id: 'rcp_1', jws }, receipt, JSON.stringify(receipt)])(
    'verifies in form %#',
    async (file) => {
      expect(await check(file)).toMatchObject({ ok: true, kind: 'receipt', claims })
    },
  )

  test.each([{ id: 'rcp_2' }, { agent_id: 'agt_2' }, { scopes: ['*'] }, { shown: { question: 'Read?' } }])(
    'is refused with %j beside its signature',
    async (change) => {
      expect(await check({ ...receipt, ...change })).toMatchObject({
        ok: false,
        problem: expect.stringContaining(`"${Object.keys(change)}"`),
      })
    },
  )

  test('is refused with other claims, no signature, or one made for a checkpoint', async () => {
    const [header, payload, signature] = jws.split('.')
    const encode = (value: unknown) => Buffer.from(JSON.stringify(value)).toString('base64url')
    for (const forged of [
      `${header}.${encode({ ...claims, scopes: ['*'] })}.${signature}`,
      `${encode({ alg: 'none', typ: 'beckon-receipt+jwt' })}.${payload}.`,
      await sign('checkpoint', claims, key),
    ])
      expect(await check(forged)).toMatchObject({ ok: false, kind: 'receipt' })
  })
})
