import { expect, test } from 'vitest'
import { parseJson } from '../../contract/json.ts'
import { schemaProblems, valueProblems } from './check.ts'

test.each([
  ['{"type":"integer"}', '1e400', '1.00000000000000000001'],
  ['{"type":["object","string"]}', '{}', '9007199254740993'],
  ['{"type":"number","required":["a"],"minProperties":2}', '9007199254740993', '"1"'],
  ['{"const":9007199254740993}', '9007199254740993.0', '9007199254740992'],
  ['{"const":9007199254740993}', '9007199254740993', '"9007199254740993"'],
  ['{"const":1e21}', '1000000000000000000000', '1000000000000000000001'],
  ['{"enum":[{"id":9007199254740993}]}', '{"id":9007199254740993}', '{"id":{"text":"9007199254740993"}}'],
  ['{"maximum":9223372036854775807}', '9223372036854775807', '9223372036854775808'],
  ['{"maximum":0}', '-1e-400', '1'],
  ['{"minimum":0.1}', '0.1', '0.09999999999999999999'],
  ['{"exclusiveMinimum":0}', '1e-400', '0'],
  ['{"$schema":"draft-07","exclusiveMaximum":1e400}', '9e399', '1e400'],
  ['{"multipleOf":2}', '1e400', '9007199254740993'],
  ['{"multipleOf":0.01}', '19.99', '19.990000000000000001'],
  ['{"uniqueItems":true}', '[9007199254740992,9007199254740993]', '[1e400,10e399]'],
  ['{"type":"string","maxLength":9223372036854775807}', '"a"', '1'],
])('%s takes %s and refuses %s', (text, good, bad) => {
  const schema = parseJson(text)
  expect(schemaProblems(schema)).toEqual([])
  expect(valueProblems(schema, parseJson(good))).toEqual([])
  expect(valueProblems(schema, parseJson(bad))).toMatchObject([{ message: expect.stringMatching(/^(Must|This is a)/) }])
})
