import { homedir } from 'node:os'
import type { RunnerName } from '../agents/names.ts'
import { SETUPS } from '../agents/setups.ts'
import { settingIn } from './read-setting.ts'

/** Names the setting that keeps the runner from starting all hooks in `root`, or one of `hooks`; null if there is none. */
export function hooksTurnedOff(runner: RunnerName, root: string | undefined, hooks: unknown[] = []): string | null {
  const { offSwitch } = SETUPS[runner]
  if (!offSwitch) return null
  const { list } = offSwitch
  const files = offSwitch.files(root ?? homedir())
  const listing =
    list && files.find((file) => [settingIn(file, list) ?? []].flat().some((each) => hooks.includes(each)))
  if (listing) return `"${list}" in ${listing} turns Beckon's hook off.`
  for (const file of files) {
    for (const name of offSwitch.names) {
      const value = settingIn(file, name)
      if (typeof value !== 'boolean') continue
      return value === offSwitch.off ? `"${name}" in ${file} turns every hook off, so nothing is gated.` : null
    }
  }
  return null
}
