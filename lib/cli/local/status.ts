import { existsSync } from 'node:fs'
import manifest from '../../../package.json' with { type: 'json' }
import { createCaller } from '../../client/transport.ts'
import { readContext } from '../../contract/context.ts'
import { type BeckonError, messageOf } from '../../contract/errors.ts'
import { SETUPS } from '../../runner/agents/setups.ts'
import { inspectSettings } from '../../runner/connect/inspect.ts'
import { REMARKS, type Remark } from '../../runner/connect/remarks.ts'
import { connectionOf, serverUrl } from '../../runner/connection.ts'
import { isSameServer, readSaved, savedAt } from '../../runner/local/saved.ts'
import { type Link, readLinks } from '../../runner/projects.ts'
import { byNodeHttp, requireProof } from '../../runner/transport.ts'
import { forPeople } from '../../server/host/address.ts'
import { ungatedRepository } from '../connect/place.ts'
import { readCredentials } from '../connection.ts'
import { printJson, printLines } from '../output.ts'
import { askBackground } from './lock.ts'

const REPLY_MS = 4000

const titleOf = ({ runner, root }: Link): string => `${SETUPS[runner].title} in ${root ?? 'every folder'}`
const problem = (text: string): Remark => ({ text, isProblem: true })

/** Where an agent is connected, only a server that knows one counts. */
async function answersAsBeckon(url: string, links: Link[]): Promise<boolean> {
  const signal = AbortSignal.timeout(REPLY_MS)
  const proofs = links
    .filter((link) => isSameServer(link.url, url))
    .map((link) => requireProof(link, byNodeHttp(), signal))
  if (proofs.length > 0) return (await Promise.allSettled(proofs)).some(({ status }) => status === 'fulfilled')
  const reply = await fetch(`${url}/api/health`, { signal }).catch(() => null)
  return (await reply?.json().catch(() => null))?.status === 'ok'
}

function keyProblem(link: Link): Promise<string | null> {
  return createCaller(connectionOf(link))(readContext, { signal: AbortSignal.timeout(REPLY_MS) }).then(
    () => null,
    ({ message, cause }: BeckonError) => (cause ? `${message.replace(/\.$/, '')} (${messageOf(cause)}).` : message),
  )
}

async function remarksOn(link: Link, isDown: boolean): Promise<Remark[]> {
  const { runner, root, created, token } = link
  const forget = '"beckon connect --remove --missing" forgets this one.'
  if (root !== null && !existsSync(root))
    return [problem(`The folder is gone. If it has moved, run "beckon connect ${runner}" there. ${forget}`)]
  const { checks } = await inspectSettings(link)
  const problems = [
    ...checks.map((check) => check.problem && `${check.name}? No. ${check.problem}`),
    !isDown && (await keyProblem(link)),
    created && `Version 0.1 connected it, so its worktrees may be ungated. Run "beckon connect ${runner}" there.`,
    root === null &&
      !token &&
      `New repositories share one agent, as your sign-in has ended. Run "beckon connect ${runner} --global".`,
  ]
  const others = await Promise.all(REMARKS.map((remark) => remark(link)))
  return [...problems.flatMap((text) => (text ? problem(text) : [])), ...others.flat()]
}

export async function status({ json }: { json?: boolean }): Promise<void> {
  const links = readLinks().filter(({ by_global }) => !by_global)
  const address = serverUrl(readSaved()?.url ?? readCredentials()?.url ?? links[0]?.url)
  const saved = savedAt(address)
  const background = saved && (await askBackground())
  const running = Boolean(background) || (await answersAsBeckon(address, links))
  const url = background?.publicUrl ?? saved?.env.BECKON_PUBLIC_URL ?? forPeople(address)
  const why = saved?.stopped
    ? 'Beckon was stopped with "beckon down", so every call is denied. "beckon up" starts it.'
    : `Beckon is not running at ${url}. ${saved ? 'The next call starts it, as does "beckon up".' : '"beckon up" starts one.'}`
  const remarks = running ? [] : [problem(why)]
  if (background && background.version !== manifest.version)
    remarks.push(problem(`Version ${background.version} is running. "beckon up" restarts it as ${manifest.version}.`))
  for (const link of links) {
    const own = await remarksOn(link, !running && isSameServer(link.url, address)).catch((error) => [
      problem(messageOf(error)),
    ])
    remarks.push(...own.map((remark) => ({ ...remark, text: `${titleOf(link)}: ${remark.text}` })))
  }
  const ungated = links.length > 0 && ungatedRepository(process.cwd())
  if (ungated)
    remarks.push({ text: `Nothing is gated in ${ungated}. Run "beckon up" there to connect it.`, isProblem: false })
  const texts = (isProblem: boolean): string[] =>
    remarks.flatMap((each) => (each.isProblem === isProblem ? each.text : []))
  const connected = links.map(({ runner, root }) => ({ runner, root }))
  if (json)
    return printJson({ running, url, pid: background?.pid, connected, problems: texts(true), notes: texts(false) })
  printLines([
    ...(running ? [`Beckon is running at ${url}.`] : []),
    ...(links.length > 0 ? links.map((link) => `Connected: ${titleOf(link)}`) : ['Nothing is connected.']),
    ...texts(false),
    ...texts(true).map((text) => `Problem: ${text}`),
  ])
}
