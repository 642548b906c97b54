// What the model is told of the sandbox. One way to ask holds in every runner.

export const ASKS_TO_LEAVE = /^\s*# *leave-sandbox\b/

export const HOW_TO_ASK = `If the task needs this, ask; do not work round it. To run a command outside the sandbox, start it with the line "# leave-sandbox". For a host, call human_consent with the scope network.external:HOST and a grant that lasts the session. For a service on this machine, such as a database, do so with sandbox.port:PORT.`

const LIMITS = `Commands can write only to the project, the temporary folder and the project's caches, but not to git's hooks and settings or a coding agent's. They see no credentials, and reach only package registries and granted hosts.`

export const WHAT_IS_CLOSED = `this ran in a sandbox. ${LIMITS}`

export const ABOUT_THE_SANDBOX = `Shell commands run in a sandbox, where one can start. ${LIMITS} Run git push, git fetch, gh and ssh with no other programs in the same call: Beckon then lets them out. ${HOW_TO_ASK}`

const REFUSALS: [RegExp, string][] = [
  [/Read-only file system|\bEROFS\b|\bEBUSY\b|resource busy/i, 'a write'],
  [/Permission denied|not permitted|\bEACCES\b|\bEPERM\b/i, 'access to a file or socket'],
  [/sandbox_violations|allowlist|was blocked|\bE(?:NOTFOUND|AI_AGAIN|NETUNREACH)\b|not resolve|tunnel.*403/i, 'a host'],
  [/\bECONNREFUSED\b|Connection refused|Couldn't connect to server/i, 'a port of this machine'],
  [/gh auth login|could not read Username|Authentication failed|\bENEEDAUTH\b/i, 'a credential'],
]

/** For a contained command whose output reads like a refusal. Beckon's own sandbox has said so itself. */
export function adviceOn(output: string): string | null {
  const stopped = REFUSALS.flatMap(([sign, what]) => (sign.test(output) ? what : []))
  if (stopped.length === 0 || output.includes(HOW_TO_ASK.slice(0, 40))) return null
  return `Beckon: this command ran in the sandbox, which may be what refused ${stopped.join(', and ')}. ${LIMITS} ${HOW_TO_ASK}`
}
