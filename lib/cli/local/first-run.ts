import { existsSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { password as promptPassword, text as promptText, select } from '@clack/prompts'
import { type Connection, createCaller } from '../../client/transport.ts'
import { completeSetup } from '../../contract/accounts.ts'
import { BeckonError } from '../../contract/errors.ts'
import { getPerson } from '../../contract/people.ts'
import { RUNNER_NAMES, type RunnerName } from '../../runner/agents/names.ts'
import { SETUPS } from '../../runner/agents/setups.ts'
import { variable } from '../../runner/connection.ts'
import { realPath } from '../../runner/facts/real-path.ts'
import { repositoriesAround } from '../../runner/facts/repository.ts'
import { HOOK_WAIT_SECONDS } from '../../runner/hooks/usage.ts'
import { isSameServer } from '../../runner/local/saved.ts'
import { readLinks } from '../../runner/projects.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { install } from '../connect/install.ts'
import { ungatedRepository } from '../connect/place.ts'
import { atTerminal, signIn, unlessCancelled } from '../connect/sign-in.ts'
import { readCredentials } from '../connection.ts'
import { printLines } from '../output.ts'
import type { Running } from './lock.ts'

export interface FirstRunFlags {
  email?: string
  name?: string
  yes?: boolean
  global?: boolean
}

const ask = async (message: string): Promise<string> => unlessCancelled(await promptText({ message })) ?? ''

/** At a terminal, what the server refuses is asked again. */
async function createAccount(url: string, setupLink: string, flags: FirstRunFlags): Promise<Connection> {
  const token = new URL(setupLink).searchParams.get('token') ?? ''
  let { name, email } = flags
  let password = process.env.BECKON_PASSWORD
  if (!atTerminal() && !(email && password))
    throw new CliError('Without a terminal, give --email and set BECKON_PASSWORD.', EXIT.usage)
  for (;;) {
    name ||= atTerminal() ? await ask('Your name') : (email?.split('@')[0] ?? '')
    email ||= await ask('Your email address, to sign in with')
    password ||= unlessCancelled(await promptPassword({ message: 'Choose a password' })) ?? ''
    try {
      await createCaller({ url })(completeSetup, { body: { token, name, email, password } })
      return await signIn(url, email, undefined, password)
    } catch (error) {
      if (!(atTerminal() && error instanceof BeckonError && error.status === 422)) throw error
      printLines([error.message])
      const about = JSON.stringify(error.errors)
      if (/\bname"/.test(about)) name = undefined
      else if (/\bemail"/.test(about)) email = undefined
      else password = undefined
    }
  }
}

async function isAccepted(person: Connection): Promise<boolean> {
  return createCaller(person)(getPerson, { params: { id: 'me' } }).then(
    () => true,
    (error) => (error.status === 401 ? false : Promise.reject(error)),
  )
}

/** The person's connection. Null when nobody is there to ask, after saying how to go on. */
export async function ensureAccount({ url, setupLink }: Running, flags: FirstRunFlags): Promise<Connection | null> {
  const canAsk = atTerminal() || flags.email !== undefined
  if (setupLink) {
    if (canAsk) return createAccount(url, setupLink, flags)
    printLines([
      `Create the first admin with this one-time link: ${setupLink}`,
      'Or run this again with --email and BECKON_PASSWORD.',
    ])
    return null
  }
  const saved = readCredentials()
  const secret = variable('BECKON_TOKEN') ?? (saved && isSameServer(saved.url, url) ? saved.token : undefined)
  if (secret && (await isAccepted({ url, secret }))) return { url, secret }
  if (canAsk) return signIn(url, flags.email)
  if (flags.yes || flags.global) throw new CliError('To connect, give --email and set BECKON_PASSWORD.', EXIT.refused)
  return null
}

function isInstalled(runner: RunnerName): boolean {
  const { program, userFiles } = SETUPS[runner]
  const names = process.platform === 'win32' ? [`${program}.exe`, `${program}.cmd`] : [program]
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)))
  return [dirname(userFiles().hooks), ...onPath].some(existsSync)
}

async function chooseReach(titles: string, repository: string | undefined): Promise<'here' | 'global' | 'later'> {
  const options = [
    ...(repository ? [{ value: 'here', label: `In ${repository} and its worktrees` } as const] : []),
    { value: 'global', label: 'In every folder' } as const,
    { value: 'later', label: 'Not now' } as const,
  ]
  return unlessCancelled(await select({ message: `Where should Beckon gate ${titles}?`, options }))
}

/** Unasked, it offers in an ungated repository, and while nothing is connected, or only by version 0.1. */
export async function connectFound(person: Connection, flags: FirstRunFlags): Promise<void> {
  const ungated = ungatedRepository(process.cwd())
  if (!flags.yes && !flags.global && !ungated && readLinks().some(({ created }) => !created)) return
  const found = RUNNER_NAMES.filter(isInstalled)
  if (found.length === 0)
    return printLines(['No coding agent was found. Once one is installed, run "beckon up" again.'])
  const titles = new Intl.ListFormat('en').format(found.map((runner) => SETUPS[runner].title))
  const repository = repositoriesAround(realPath(process.cwd()))[0]?.root
  const given = flags.global ? 'global' : flags.yes && repository ? 'here' : null
  const reach = given ?? (atTerminal() ? await chooseReach(titles, repository) : 'later')
  if (reach === 'later')
    return printLines([
      ...(ungated ? [`Nothing is gated in ${ungated}.`] : []),
      `To gate ${titles}, run "beckon up --yes" in a repository, or "beckon up --global --yes".`,
    ])
  let { yes } = flags
  let grant = true
  for (const runner of found) {
    const options = { global: reach === 'global', yes, grant, wait: HOOK_WAIT_SECONDS }
    const { lines, starter } = await install(runner, options, person)
    printLines(['', ...lines])
    // One answer serves for all.
    if (starter === 'granted') yes = true
    if (starter === 'not_granted') grant = false
  }
}
