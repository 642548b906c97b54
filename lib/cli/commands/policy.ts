import type { Command } from 'commander'
import { DRY_RUN } from '../../contract/policy.ts'

export function addPolicy(program: Command): void {
  const policy = program.command('policy').description('Keep the team’s rules and caps in a YAML file')
  policy
    .command('export')
    .description('Print the policy in force')
    .option('-o, --output <file>', 'write here, and not to standard output')
    .action(async (options) => (await import('../policy.ts')).exportPolicy(options))
  policy
    .command('apply <file>')
    .description('Put a file in force, whole or not at all')
    .option('--dry-run', `only say what would change, and replay the last ${DRY_RUN.days} days of calls`)
    .option('--json', 'print JSON')
    .action(async (file, options) => (await import('../policy.ts')).applyFile(file, options))
}
