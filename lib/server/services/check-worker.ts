// The thread on which `services/schema-checks.ts` has schemas checked. It is bundled by itself.
import { parentPort } from 'node:worker_threads'
import { parseJson } from '../../contract/json.ts'
import { schemaProblems, unfitDefaults, valueProblems } from '../../core/json-schema/check.ts'

const CHECKS = { schemaProblems, unfitDefaults, valueProblems }
export type Checks = typeof CHECKS

parentPort?.on('message', ({ name, args }: { name: keyof Checks; args: string }) => {
  const [schema, value] = parseJson(args)
  parentPort?.postMessage(CHECKS[name](schema, value))
})
