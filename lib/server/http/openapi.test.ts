import { expect, test } from 'vitest'
import { SCHEMA_PREFIX } from '../../contract/openapi.ts'
import { schemaProblems } from '../../core/json-schema/check.ts'
import { describeApi } from './openapi.ts'
import { ROUTES } from './routes/index.ts'

const document = JSON.parse(JSON.stringify(describeApi(ROUTES.map(({ operation }) => operation))))
const { schemas } = document.components

test('every route is described once, under its own id', () => {
  const ids = Object.values(document.paths).flatMap((methods) => Object.values(methods).map((each) => each.operationId))
  expect(new Set(ids).size).toBe(ROUTES.length)
})

test('every schema is valid, and every reference leads to one', () => {
  const refs = [...JSON.stringify(document).matchAll(/"\$ref":"([^"]+)"/g)].map(([, ref]) => ref)
  expect(refs.filter((ref) => !(ref.slice(SCHEMA_PREFIX.length) in schemas))).toEqual([])
  const $defs = JSON.parse(JSON.stringify(schemas).replaceAll(SCHEMA_PREFIX, '#/$defs/'))
  expect(schemaProblems({ $defs })).toEqual([])
})

test('a body is closed and says what is required, while a reply stays open to new fields', () => {
  const { requestBody, responses, parameters } = document.paths['/requests'].post
  const body = schemas[requestBody.content['application/json'].schema.$ref.slice(SCHEMA_PREFIX.length)]
  expect(body).toMatchObject({ additionalProperties: false, required: ['dimension', 'question'] })
  expect(parameters).toContainEqual(expect.objectContaining({ name: 'Idempotency-Key', in: 'header' }))
  expect(responses[201].content['application/json'].schema.$ref).toBe(`${SCHEMA_PREFIX}Request`)
  expect(schemas.Request).not.toHaveProperty('additionalProperties')
})

test('path and query parameters are listed, and only public routes need no bearer', () => {
  expect(document.paths['/requests/{id}'].get.parameters).toMatchObject([
    { name: 'id', in: 'path', required: true },
    { name: 'wait', in: 'query', required: false },
  ])
  expect([document.paths['/openapi.json'].get.security, document.paths['/gate'].post.security]).toEqual([[], undefined])
})
