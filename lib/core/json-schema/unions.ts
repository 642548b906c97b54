import type { JsonError, JsonSchemaValidatorParams, Keyword, SchemaNode } from 'json-schema-library'
import { say } from './wording.ts'

const isChoice = (error: JsonError): boolean => error.code === 'const-error' || error.code === 'enum-error'
const isMissing = (error: JsonError): boolean => error.code === 'required-property-error'
const identity = (error: JsonError): string => `${error.code} ${error.data.pointer} ${error.data.key}`

function allowedValues(error: JsonError): unknown[] {
  return error.code === 'const-error' ? [error.data.expected] : (error.data.values as unknown[])
}

/** A fixed value that the answer contradicts, on the value itself or on one of its keys, rules its branch out. */
function wrongTag(errors: JsonError[], pointer: string): JsonError | undefined {
  return errors.find(({ code, data }) => code === 'const-error' && data.pointer.lastIndexOf('/') <= pointer.length)
}

/** "Matches no branch" helps nobody: this finds the branch that was meant and reports what is wrong with that one. */
function meantErrors({ node, data, pointer }: JsonSchemaValidatorParams, branches: JsonError[][]): JsonError[] {
  const here = { pointer, schema: node.schema, value: data }
  const wrongType = (error: JsonError): boolean => error.code === 'type-error' && error.data.pointer === pointer
  const typed = branches.filter((errors) => !errors.some(wrongType))
  if (typed.length === 0) {
    const expected = [...new Set(branches.flatMap((errors) => errors.find(wrongType)?.data.expected))]
    return [node.createError('type-error', { ...here, expected })]
  }

  const tagged = typed.filter((errors) => !wrongTag(errors, pointer))
  if (tagged.length === 0) {
    const at = wrongTag(typed[0] ?? [], pointer)?.data.pointer ?? pointer
    const values = typed.flat().flatMap((e) => (isChoice(e) && e.data.pointer === at ? allowedValues(e) : []))
    return [node.createError('enum-error', { ...here, pointer: at, values: [...new Set(values)] })]
  }

  // A fault inside a key shows that the branch knows that key, so it counts for less than a key that is missing.
  const weight = (error: JsonError): number => (isMissing(error) || isChoice(error) ? 3 : 1)
  const distances = tagged.map((errors) => errors.reduce((sum, error) => sum + weight(error), 0))
  const least = Math.min(...distances)
  const [first = [], ...tied] = tagged.filter((_, index) => distances[index] === least)
  const shared = first.filter((error) => tied.every((other) => other.some((e) => identity(e) === identity(error))))
  if (shared.length > 0) return shared
  const all = [first, ...tied].flat()
  if (!all.every((error) => isMissing(error) && error.data.pointer === pointer)) return first
  return [node.createError('plain', here, say.anyKey(all.map((error) => String(error.data.key))))]
}

function tooMany({ node, data, pointer }: JsonSchemaValidatorParams, matches: SchemaNode[]): JsonError {
  const keys = new Set(matches.flatMap((match) => match.required ?? []))
  const message =
    keys.size >= matches.length ? say.onlyOneKey([...keys]) : 'This fits several alternatives, and must fit only one.'
  return node.createError('plain', { pointer, schema: node.schema, value: data }, message)
}

export function validateUnion(keyword: 'anyOf' | 'oneOf'): Keyword['validate'] {
  return (params) => {
    const failures: JsonError[][] = []
    const matches: SchemaNode[] = []
    for (const branch of params.node[keyword] ?? []) {
      const { errors } = branch.validate(params.data, params.pointer, params.path)
      if (errors.length > 0) failures.push(errors)
      else if (keyword === 'anyOf') return undefined
      else matches.push(branch)
    }
    if (matches.length === 0) return meantErrors(params, failures)
    return matches.length > 1 ? tooMany(params, matches) : undefined
  }
}
