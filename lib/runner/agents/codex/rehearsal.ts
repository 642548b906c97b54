import { join } from 'node:path'
import type { JsonObject } from '../../../contract/common.ts'
import { runOn } from '../../connect/canaries.ts'
import { replaceFile } from '../../replace-file.ts'
import { codexHome, PROFILE } from './sandbox.ts'

/** Codex reads a project's settings only once it trusts the project. */
export function runInOwnSandbox({ command }: JsonObject): Promise<string> {
  const root = process.cwd()
  replaceFile(join(codexHome(), 'config.toml'), `projects.${JSON.stringify(root)}.trust_level = "trusted"\n`)
  const words = ['codex', 'sandbox', '--permission-profile', PROFILE, '--', 'bash', '-c', String(command)]
  return runOn({ root, env: process.env }, words)
}
