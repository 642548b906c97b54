import type { JsonObject } from '../../contract/common.ts'
import { limit, listAt, type Parts, widgetOf } from './parts.ts'
import type { Field, Shape } from './types.ts'

// Draft 07 spells a tuple `items` and `additionalItems`; 2020-12 spells it `prefixItems` and `items`.
const prefixOf = (part: JsonObject): unknown[] => listAt(part, Array.isArray(part.items) ? 'items' : 'prefixItems')
const restOf = (part: JsonObject): unknown =>
  (Array.isArray(part.items) ? part.additionalItems : part.items) ?? part.unevaluatedItems

export function arrayShape(parts: Parts, fieldOf: (schemas: unknown[]) => Field): Shape {
  const minItems = limit(parts, 'minItems') ?? 0
  const maxItems = limit(parts, 'maxItems') ?? Number.POSITIVE_INFINITY
  const length = Math.min(maxItems, Math.max(...parts.map((part) => prefixOf(part).length)))

  const item = length === 0 ? fieldOf(parts.map(restOf)) : undefined
  if (item?.kind === 'choice' && !item.yesNo) {
    const { options } = item
    const unique = parts.some((part) => part.uniqueItems === true)
    if (widgetOf(parts) === 'ranked' || (unique && minItems === options.length && minItems > 1))
      return { kind: 'ranked', options, maxItems }
    if (minItems < Math.max(2, options.length)) return { kind: 'multi-choice', options, minItems, maxItems }
  }

  return {
    kind: 'list',
    isTuple: length > 0,
    minItems,
    maxItems,
    prefix: () =>
      Array.from({ length }, (_, index) => fieldOf(parts.map((part) => prefixOf(part)[index] ?? restOf(part)))),
    item: () => {
      const field = fieldOf(parts.map(restOf))
      return field.kind === 'never' || length === maxItems ? undefined : field
    },
  }
}
