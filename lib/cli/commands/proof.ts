import type { Command } from 'commander'
import { type Caller, createCaller } from '../../client/transport.ts'
import { stringifyJson } from '../../contract/json.ts'
import { JWKS_PATH } from '../../contract/keys.ts'
import { commitSchema, getProof, listReceipts, type Proof } from '../../contract/receipts.ts'
import { bestFirst, commitsMatching, targetsOf } from '../../core/proof/commit-receipts.ts'
import { describeSigners } from '../../core/wording/grant-words.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { personConnection } from '../connection.ts'
import { oneLine } from '../output.ts'
import { writeOut } from '../write-out.ts'

async function proofOfCommit(call: Caller, typed: string): Promise<Proof> {
  const commit = commitSchema.safeParse(typed).data
  if (!commit)
    throw new CliError(
      `"${typed}" is neither a receipt’s id (rcp_…) nor a commit’s hash. For a name, use "git rev-parse".`,
      EXIT.usage,
    )
  const { items } = await call(listReceipts, { query: { commit, limit: 100 } })
  const proofs: Proof[] = []
  for (const { id } of items) proofs.push(await call(getProof, { params: { id }, query: { commit } }))
  const matching = commitsMatching(proofs, commit)
  if (matching.length > 1) throw new CliError(`${typed} could be ${matching.join(' or ')}. Give more of the hash.`)
  const [best, ...others] = bestFirst(proofs, commit)
  if (!best)
    throw new CliError(
      `No receipt covers a push of ${typed}. If a level or a timeout let it through, "beckon audit --search ${commit}" shows that.`,
    )
  for (const other of others) {
    const { id, approvers } = other.receipt
    console.error(
      oneLine(
        `Also for this commit: ${id}, from ${describeSigners(approvers)}, to ${targetsOf(other, commit).join(', ')}.`,
      ),
    )
  }
  return best
}

async function saveProof(subject: string, { output }: { output?: string }): Promise<void> {
  const connection = personConnection()
  const call = createCaller(connection)
  const id = /\brcp_\w+/.exec(subject)?.[0]
  const proof = await (id ? call(getProof, { params: { id } }) : proofOfCommit(call, subject.trim()))
  await writeOut([`${stringifyJson(proof, null, 2)}\n`], output)
  if (output)
    console.error(
      oneLine(
        `Wrote ${output}, for receipt ${proof.receipt.id}. "beckon verify" checks it with the keys from ${connection.url}${JWKS_PATH}.`,
      ),
    )
}

export function addProof(program: Command): void {
  program
    .command('proof')
    .description('Save one signed file that shows who allowed a step, and nothing else of the trail')
    .argument('<receipt|commit>', 'a receipt’s id, or the hash of a commit that was pushed')
    .option('-o, --output <file>', 'write here, and not to standard output')
    .action(saveProof)
}
