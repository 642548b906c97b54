import type { JsonObject } from '../../contract/common.ts'
import { compareNumbers, isJsonNumber, isJsonObject, isWhole } from '../../contract/json.ts'
import { draftOf } from './compile.ts'
import type { Path, Problem } from './json.ts'
import { toRegExp } from './patterns.ts'
import { excerpt, say } from './wording.ts'

const TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null']

type Rule = [keywords: string, holds: (value: unknown) => boolean, message: string]

const isText = (value: unknown): value is string => typeof value === 'string'
const isNames = (value: unknown): boolean => Array.isArray(value) && value.every(isText)
const isFilledList = (value: unknown): boolean => Array.isArray(value) && value.length > 0
const isTypes = (types: unknown[]): boolean => types.length > 0 && types.every((t) => isText(t) && TYPES.includes(t))

const HOLD_ONE =
  'not if then else items contains additionalItems additionalProperties propertyNames unevaluatedItems unevaluatedProperties'
const HOLD_LIST = 'allOf anyOf oneOf prefixItems'
const HOLD_NAMED = 'properties patternProperties dependentSchemas dependencies $defs definitions'

const RULES: Rule[] = [
  ['type', (value) => isTypes(Array.isArray(value) ? value : [value]), say.values(TYPES)],
  ['$schema $id $ref $anchor $dynamicRef $dynamicAnchor title description format pattern', isText, 'Must be text.'],
  ['minimum maximum exclusiveMinimum exclusiveMaximum', isJsonNumber, 'Must be a number.'],
  ['multipleOf', (value) => isJsonNumber(value) && compareNumbers(value, 0) > 0, 'Must be a number above 0.'],
  [
    'minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties',
    (value) => isJsonNumber(value) && isWhole(value) && Number(value) >= 0,
    'Must be a whole number, 0 or more.',
  ],
  ['uniqueItems', (value) => typeof value === 'boolean', 'Must be true or false.'],
  ['enum', Array.isArray, 'Must be a list of the allowed values.'],
  ['required', isNames, 'Must be a list of property names.'],
  ['dependentRequired', (v) => isJsonObject(v) && Object.values(v).every(isNames), 'Must map names to lists of names.'],
  [HOLD_LIST, isFilledList, 'Must be a list of one or more schemas.'],
  [HOLD_NAMED, isJsonObject, 'Must be an object that maps names to schemas.'],
]

const RULE_OF = new Map(RULES.flatMap((rule) => rule[0].split(' ').map((keyword) => [keyword, rule] as const)))
const [ONE, LIST, NAMED] = [HOLD_ONE, HOLD_LIST, HOLD_NAMED].map((keywords) => new Set(keywords.split(' ')))

function* subschemas(keyword: string, value: unknown): Generator<[Path, unknown]> {
  if (Array.isArray(value) && (LIST?.has(keyword) || keyword === 'items')) {
    for (const [index, schema] of value.entries()) yield [[keyword, index], schema]
  } else if (ONE?.has(keyword)) {
    yield [[keyword], value]
  } else if (NAMED?.has(keyword) && isJsonObject(value)) {
    for (const [name, schema] of Object.entries(value)) {
      if (keyword !== 'dependencies' || !isNames(schema)) yield [[keyword, name], schema]
    }
  }
}

function patternProblems(pattern: string, path: Path): Problem[] {
  try {
    toRegExp(pattern)
    return []
  } catch (error) {
    const reason = (error as Error).message.split(': ').at(-1)
    return [{ path, message: `${excerpt(pattern)} is not a regular expression that Beckon can read: ${reason}.` }]
  }
}

function problemsOf(keyword: string, value: unknown, path: Path, tuplesInItems: boolean): Problem[] {
  const rule = RULE_OF.get(keyword)
  if (rule && !rule[1](value)) return [{ path, message: rule[2] }]
  if (keyword === 'pattern') return patternProblems(String(value), path)
  if (keyword === 'patternProperties') {
    return Object.keys(value as JsonObject).flatMap((pattern) => patternProblems(pattern, [...path, pattern]))
  }
  if (keyword === 'items' && Array.isArray(value) && !tuplesInItems) {
    return [
      {
        path,
        message: 'In draft 2020-12 a tuple is written with "prefixItems". Use that, or name draft-07 in "$schema".',
      },
    ]
  }
  return []
}

/** Checks that each keyword holds what it should, and notes where each subschema stands. Unknown keywords pass. */
export function keywordProblems(root: unknown): { problems: Problem[]; places: Map<unknown, Path> } {
  const problems: Problem[] = []
  const places = new Map<unknown, Path>()
  const tuplesInItems = draftOf(root) !== '2020'
  const visit = (schema: unknown, path: Path): void => {
    if (typeof schema === 'boolean') return
    if (!isJsonObject(schema))
      return void problems.push({ path, message: 'A schema must be an object, true or false.' })
    places.set(schema, path)
    for (const [keyword, value] of Object.entries(schema)) {
      problems.push(...problemsOf(keyword, value, [...path, keyword], tuplesInItems))
      for (const [steps, child] of subschemas(keyword, value)) visit(child, [...path, ...steps])
    }
  }
  visit(root, [])
  return { problems, places }
}
