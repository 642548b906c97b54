import { createReadStream } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import type { Command } from 'commander'
import { JWKS_PATH } from '../../contract/keys.ts'
import type { KeySet } from '../../core/proof/signature.ts'
import type { Verification } from '../../core/proof/verify.ts'
import { describeSigners } from '../../core/wording/grant-words.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { splitLines } from '../../server/host/split-lines.ts'
import { oneLine, printJson } from '../output.ts'
import { formatCount, type Progress, startProgress } from '../progress.ts'

/** Far above the largest event, so that a file with no line breaks cannot fill the memory. */
const MAX_LINE_LENGTH = 32 * 1024 * 1024

const cannotRead = (file: string, error: unknown): CliError =>
  new CliError(`Cannot read ${file} (${(error as NodeJS.ErrnoException).code}). Check the path.`)

async function readKeys(file: string): Promise<KeySet> {
  const { createLocalJWKSet } = await import('jose')
  const text = await readFile(file, 'utf8').catch((error: unknown) => Promise.reject(cannotRead(file, error)))
  try {
    return createLocalJWKSet(JSON.parse(text.trim()))
  } catch {
    throw new CliError(`${file} is not a key set in UTF-8. Save your Beckon's ${JWKS_PATH} and give that file.`)
  }
}

async function* readLines(file: string, progress: Progress): AsyncGenerator<string> {
  let count = 0
  try {
    const { size } = await stat(file)
    const stream = createReadStream(file, 'utf8')
    for await (const lines of splitLines(stream, MAX_LINE_LENGTH)) {
      yield* lines
      count += lines.length
      const share = size > 0 ? `, ${Math.floor((100 * stream.bytesRead) / size)}%` : ''
      progress.show(() => `Verifying: ${formatCount(count)} lines${share}`)
    }
  } catch (error) {
    throw cannotRead(file, error)
  }
}

function explain(verdict: Verification): string[] {
  if (verdict.kind === 'export') {
    if (!verdict.ok)
      return [
        `FAILED at line ${verdict.line}: ${verdict.problem}.`,
        `Events proven intact before it: ${formatCount(verdict.proven_events)}.`,
      ]
    return [
      `OK: the export is whole and unchanged. Events: ${formatCount(verdict.events)}. Checkpoints: ${formatCount(verdict.checkpoints)}.`,
      `Exported by ${verdict.issuer} at ${verdict.exported_at}.`,
      `Last hash: ${verdict.hash}`,
    ]
  }
  if (!verdict.ok) return [`FAILED: this receipt is not valid: ${verdict.problem}.`]
  const { id, iss, approvers, agent, session, scopes, limits, decided_at, action_digest } = verdict.claims
  return [
    `OK: receipt ${id} was signed by ${iss}.`,
    `Approved by ${describeSigners(approvers)} at ${decided_at}, for ${agent.name}${session ? ` in session ${session}` : ''}.`,
    `Scopes: ${scopes.join(', ') || 'none'}`,
    ...(limits ? [`Lasts: ${limits.lasts}, until ${limits.expires_at}, uses: ${limits.max_uses ?? 'no limit'}`] : []),
    ...(action_digest ? [`Action digest: ${action_digest}`] : []),
    ...(verdict.shown_checked
      ? ['What was shown matches its digest. The uses came later, and are not signed here.']
      : []),
  ]
}

async function verify(file: string, { jwks, json }: { jwks: string; json?: boolean }): Promise<void> {
  const { verifyLines } = await import('../../core/proof/verify.ts')
  const keys = await readKeys(jwks)
  const progress = startProgress()
  const verdict = await verifyLines(readLines(file, progress), keys).finally(progress.clear)
  if (json) printJson(verdict)
  else console.log(explain(verdict).map(oneLine).join('\n'))
  if (!verdict.ok) process.exitCode = EXIT.failed
}

export function addVerify(program: Command): void {
  program
    .command('verify')
    .description('Check an audit export or a receipt, with no server; exits 0 or 1')
    .argument('<file>', 'a JSON Lines export, or a receipt as JSON or as a bare JWS')
    .requiredOption('--jwks <file>', `the public keys, saved from ${JWKS_PATH}`)
    .option('--json', 'print the verdict as JSON')
    .action(verify)
}
