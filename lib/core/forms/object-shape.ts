import type { JsonObject } from '../../contract/common.ts'
import { isJsonObject } from '../../contract/json.ts'
import { own } from '../json-schema/json.ts'
import { spend } from './budget.ts'
import { type Applied, applyConditions, isConditional } from './conditions.ts'
import { repeated } from './options.ts'
import { has, listAt, objectAt, type Parts } from './parts.ts'
import type { Source } from './source.ts'
import type { Field, Property, Shape } from './types.ts'

type FieldOfSchemas = (schemas: unknown[]) => Field

const namesOf = (part: JsonObject): string[] => Object.keys(objectAt(part, 'properties'))
const requiredOf = (part: JsonObject): string[] => listAt(part, 'required').map(String)
const unionsOf = (part: JsonObject): Parts => [...listAt(part, 'oneOf'), ...listAt(part, 'anyOf')].filter(isJsonObject)

/** The schema for keys that a part does not name. Which of its patterns a key matches is for the server to say. */
function unnamedSchema(part: JsonObject): unknown {
  const other = part.additionalProperties
  const patterned = Object.values(objectAt(part, 'patternProperties'))
  if (patterned.length === 0) return other
  const all = isJsonObject(other) ? [...patterned, other] : patterned
  return all.length === 1 ? all[0] : { anyOf: all }
}

/** The keys of a record whose names come from a fixed list. */
function listedKeys(parts: Parts, fieldOf: FieldOfSchemas): string[] | undefined {
  const names = has(parts, 'propertyNames') ? fieldOf(parts.map((part) => part.propertyNames)) : undefined
  if (names?.kind === 'const') return [String(names.value)]
  return names?.kind === 'choice' ? names.options.map(({ value }) => String(value)) : undefined
}

function schemasFor(key: string, { sure, unsure }: Applied, required: boolean): unknown[] {
  const named = (part: JsonObject): unknown => own(objectAt(part, 'properties'), key)
  if (!sure.some((part) => named(part) !== undefined)) {
    const offered = unsure.map(named).filter(Boolean)
    if (offered.length > 0) return offered.length === 1 ? offered : [{ anyOf: offered }]
    // A pattern's schema is sure to apply to this key only where no other key is allowed.
    return sure
      .filter((part) => !part.patternProperties || part.additionalProperties === false)
      .map(unnamedSchema)
      .filter(Boolean)
  }
  return sure.map((part) => named(part) ?? (required || part.patternProperties ? undefined : part.additionalProperties))
}

function propertiesOf(applied: Applied, fieldOf: FieldOfSchemas, alsoKeys: string[]): Property[] {
  const { sure, unsure } = applied
  const required = new Set(sure.flatMap(requiredOf))
  const keys = new Set([...[...sure, ...unsure].flatMap(namesOf), ...alsoKeys, ...required])
  spend(keys.size * (sure.length + unsure.length))
  const properties = [...keys]
    .map((key) => {
      const field = fieldOf(schemasFor(key, applied, required.has(key)))
      return { key, field, label: field.title ?? (key.trim() ? key : JSON.stringify(key)), required: required.has(key) }
    })
    .filter(({ field }) => field.kind !== 'never')
  const alike = repeated(properties.map(({ label }) => label))
  return properties.map((each) => (alike.has(each.label) ? { ...each, label: `${each.label} (${each.key})` } : each))
}

/** `rules` are unions that only say which keys must be there; the keys that they name need fields all the same. */
export function objectShape(source: Source, parts: Parts, fieldOf: FieldOfSchemas, rules: Parts): Shape {
  const alsoKeys = (): string[] => [
    ...(listedKeys(parts, fieldOf) ?? []),
    ...rules.flatMap(unionsOf).flatMap(requiredOf),
  ]
  let unconditional: Property[] | undefined
  return {
    kind: 'object',
    namesNoKeys: has(parts, 'properties') && parts.every((part) => namesOf(part).length === 0 && !unnamedSchema(part)),
    properties(value) {
      if (isJsonObject(value) && isConditional(parts)) {
        return propertiesOf(applyConditions(source, parts, value), fieldOf, alsoKeys())
      }
      unconditional ??= propertiesOf({ sure: parts, unsure: [] }, fieldOf, alsoKeys())
      return unconditional
    },
    extra() {
      const schemas = parts.map((part) => unnamedSchema(part) ?? part.unevaluatedProperties)
      // Most schemas are open only because they do not say otherwise, and want no keys beyond their own.
      const isMap = schemas.some(Boolean) || (!isConditional(parts) && parts.flatMap(namesOf).length === 0)
      const field = isMap && !listedKeys(parts, fieldOf) ? fieldOf(schemas) : undefined
      return field?.kind === 'never' ? undefined : field
    },
  }
}
