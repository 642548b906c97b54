import { createReadStream } from 'node:fs'
import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { createCaller } from '../client/transport.ts'
import { LIMITS } from '../contract/common.ts'
import { applyPolicy, type Difference, dryRunPolicy, getPolicy } from '../contract/policy.ts'
import { readPolicyFile, writePolicy } from '../core/policy/file.ts'
import { plural } from '../core/wording/grammar.ts'
import { describeReplay, OUTCOME_LABELS } from '../core/wording/policy-words.ts'
import { CliError } from '../server/host/cli-error.ts'
import { personConnection } from './connection.ts'
import { oneLine, printJson, printTable } from './output.ts'
import { writeOut } from './write-out.ts'

export async function exportPolicy({ output }: { output?: string }): Promise<void> {
  const policy = await createCaller(personConnection())(getPolicy, {})
  await writeOut(Readable.from([writePolicy(policy)]), output)
}

/** One byte past the limit is enough to refuse it. */
const readBytes = (file: string): Promise<Buffer> =>
  buffer(createReadStream(file, { end: LIMITS.bodyBytes })).catch(({ code }) => {
    throw new CliError(`Cannot read ${file} (${code}). Name a file that "beckon policy export" wrote.`)
  })

const COLUMNS: Record<string, (difference: Difference) => string> = {
  NOW: ({ from }) => OUTCOME_LABELS[from],
  'WITH THE FILE': ({ to }) => OUTCOME_LABELS[to],
  CALLS: ({ count }) => `${count}`,
  AGENT: ({ agent }) => agent.name,
  CALL: ({ summary }) => summary,
}

function printChanges(heading: string, effects: { changes: string[]; trimmed: string[] }): void {
  const changes = [...effects.changes, ...effects.trimmed]
  console.log(changes.length === 0 ? 'The file says what is already in force.' : heading)
  for (const change of changes) console.log(`  ${oneLine(change)}`)
}

export async function applyFile(file: string, { dryRun, json }: { dryRun?: boolean; json?: boolean }): Promise<void> {
  const bytes = await readBytes(file)
  const call = createCaller(personConnection())
  const read = readPolicyFile(bytes, await call(getPolicy, {}))
  if ('mistakes' in read) {
    for (const { line, message } of read.mistakes) console.error(oneLine(`${file}, line ${line}: ${message}`))
    throw new CliError(`Nothing was applied. Mend the ${plural(read.mistakes.length, 'mistake')} above.`)
  }
  if (!dryRun) {
    const applied = await call(applyPolicy, { body: read.change })
    return json ? printJson(applied) : printChanges('Applied:', applied)
  }
  const tried = await call(dryRunPolicy, { body: read.change })
  if (json) return printJson(tried)
  printChanges('It would change:', tried)
  console.log(`\n${describeReplay(tried)}`)
  if (tried.differences.length > 0) printTable(COLUMNS, tried.differences)
  console.log('\nThis was a dry run. Nothing was applied.')
}
