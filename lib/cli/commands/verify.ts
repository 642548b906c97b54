import { createReadStream } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import type { Command } from 'commander'
import { JWKS_PATH } from '../../contract/keys.ts'
import type { KeySet } from '../../core/proof/signature.ts'
import type { Verification } from '../../core/proof/verify.ts'
import type { Pin } from '../../core/proof/verify-consent.ts'
import { describeConsent } from '../../core/wording/proof-words.ts'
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

async function readPin(file: string): Promise<Pin> {
  const { pinSchema } = await import('../../core/proof/verify-consent.ts')
  const text = await readFile(file, 'utf8').catch((error: unknown) => Promise.reject(cannotRead(file, error)))
  try {
    return pinSchema.parse(JSON.parse(text.trim()))
  } catch {
    throw new CliError(`${file} holds no public passkeys. Ask the person for the file from Settings → Account.`)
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
      ...(verdict.erased_events > 0 ? [`Events whose text was erased: ${formatCount(verdict.erased_events)}.`] : []),
      `Last hash: ${verdict.hash}`,
    ]
  }
  return verdict.ok ? describeConsent(verdict) : [`FAILED: this ${verdict.kind} is not valid: ${verdict.problem}.`]
}

interface Options {
  jwks: string
  pin?: string[]
  json?: boolean
}

async function verify(file: string, { jwks, pin = [], json }: Options): Promise<void> {
  const { verifyLines } = await import('../../core/proof/verify.ts')
  const [keys, pins] = [await readKeys(jwks), await Promise.all(pin.map(readPin))]
  const progress = startProgress()
  const verdict = await verifyLines(readLines(file, progress), keys, pins).finally(progress.clear)
  if (verdict.ok && verdict.kind === 'export' && pins.length > 0)
    throw new CliError('An export holds no passkey signatures. Use --pin with a proof or a receipt.', EXIT.usage)
  if (json) printJson(verdict)
  else console.log(explain(verdict).map(oneLine).join('\n'))
  if (!verdict.ok) process.exitCode = EXIT.failed
}

export function addVerify(program: Command): void {
  program
    .command('verify')
    .description('Check a proof, a receipt or an audit export, with no server; exits 0 or 1')
    .argument('<file>', 'a proof, a JSON Lines export, or a receipt as JSON or as a bare JWS')
    .requiredOption('--jwks <file>', `the public keys, saved from ${JWKS_PATH}`)
    .option(
      '--pin <file>',
      'a person’s public passkeys, one of which must have signed; repeat it for more people',
      (file: string, files: string[] = []) => [...files, file],
    )
    .option('--json', 'print the verdict as JSON')
    .action(verify)
}
