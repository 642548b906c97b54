import type { Saved } from '../../runner/local/saved.ts'
import { localUrl, readSettings, type SettingFlags } from '../../server/startup/settings.ts'

/** Beckon's own, but for those of its clients. */
const OWN = /^BECKON_(?!(?:URL|KEY|TOKEN|PASSWORD|HOME|HOOK_WAIT|SESSION|DEBUG)$)/
/** What a server needs of its machine. */
const MACHINE = /^(?:HOME|USERPROFILE|SYSTEMROOT|TZ|LANG|NODE_EXTRA_CA_CERTS|(?:HTTPS?|NO)_PROXY)$/i
/** A project's shell often sets these for its own purposes, so they count only until something is saved. */
const SHARED = /^(?:DATABASE_URL|PORT)$/

/** What `beckon up` saves: its flags, over Beckon's variables, over what was saved before. */
export function settingsToSave(flags: SettingFlags, earlier: Saved | null): Saved {
  const given = (names: RegExp): Record<string, string> =>
    Object.fromEntries(
      Object.entries(process.env).flatMap(([name, text]) => (text && names.test(name) ? [[name, text]] : [])),
    )
  const env = { ...(earlier?.env ?? { ...given(MACHINE), ...given(SHARED) }), ...given(OWN) }
  const settings = readSettings(flags, { ...env, BECKON_HOME: process.env.BECKON_HOME } as never)
  const chosen = { BECKON_PORT: String(settings.port), BECKON_HOST: settings.host, BECKON_DATA_DIR: settings.dataDir }
  return { url: localUrl(settings), env: { ...env, ...chosen }, stopped: false }
}
