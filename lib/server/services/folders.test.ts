import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { expect, it } from 'vitest'

/** For each folder, and each file beside the folders, the others that it imports. The linter sees only cycles of files. */
function importsByFolder() {
  const imports = new Map()
  for (const file of readdirSync(import.meta.dirname, { recursive: true })) {
    if (!file.endsWith('.ts') || file.includes('.test.')) continue
    const [own] = file.split(sep)
    const others = [...readFileSync(join(import.meta.dirname, file), 'utf8').matchAll(/from '(\.[^']+)'/g)]
      .map(([, path]) => join(dirname(file), path).split(sep)[0])
      .filter((other) => other !== own && other !== '..')
    imports.set(own, new Set([...(imports.get(own) ?? []), ...others]))
  }
  return imports
}

it('no service folder imports one that leads back to it', () => {
  const imports = importsByFolder()
  expect(imports.get('deciding')).toContain('requests')
  const isLeaf = (others) => ![...others].some((other) => imports.has(other))
  for (let size = Infinity; imports.size < size; ) {
    size = imports.size
    for (const [folder, others] of imports) if (isLeaf(others)) imports.delete(folder)
  }
  expect([...imports.keys()]).toEqual([])
})
