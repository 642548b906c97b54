import type { Push } from '../../contract/facts.ts'
import type { GrantTerms } from '../../contract/grants.ts'
import { CREDENTIAL_STORES, PERSONAL_STORES } from '../scopes/credentials.ts'
import { givesFullAccess } from '../scopes/full-access.ts'
import { hasGlob } from '../scopes/glob.ts'
import { baseName, isAnchored, isWithin, normalizePath, sessionRoot } from '../scopes/paths.ts'
import { isTopicPush, pushOfScope, pushScope } from '../scopes/pushes.ts'
import { repoOf } from '../scopes/repos.ts'
import { authorityCovers, LEAVE_SCOPE, parseScope, resourceKind } from '../scopes/scopes.ts'
import { lastingGrantLacks, type Situation } from './decide.ts'
import type { Need } from './needs.ts'

/** What is known of a step beside its needs. */
export interface Occasion {
  root: string | null
  home?: string | undefined
  pushes?: readonly Push[] | undefined
  /** Whether a scope that the step itself does not need may be offered with it. */
  mayAdd(scope: string): boolean
}

const SYSTEM_FOLDER =
  /^(?:[a-z]:)?\/(?:private\/)?(?:etc|usr|s?bin|lib\w*|boot|dev|proc|sys|run|snap|nix|opt\/homebrew|var\/(?:lib|spool|run)|system|library|applications|windows|program[^/]*)(?:\/|$)/i
/** Where a person's programs and their settings live. */
const SETTINGS_FOLDER = /^(?:\..*|library|appdata|bin)$/i
const GRAVE_TOOL =
  /(?:^|[^a-z])(?:merge|push|approve|release|publish|deploy|pay|payment|payout|charge|refund|transfer|purchase|delete|remove|drop|destroy|purge|truncate)s?(?:[^a-z]|$)/i
/** Whoever may send to these may pay, merge or release. */
const GRAVE_HOST =
  /(?:^|\.)(?:(?:stripe|paypal|adyen|braintreegateway|squareup|wise|coinbase|github|gitlab)\.com|(?:npmjs|pypi|rubygems|bitbucket)\.org|crates\.io)$/
/** Used in known ways these leave with no such scope, so the scope stands for every other way. */
const LEAVES_WHEN_KNOWN = /^(?:git|gh|ssh|scp|curl|cp|mv|rm|tee|sed)$/

/** Whether a folder holds the project or a home folder, or is as near the top as those. */
function isTooWide(path: string, { root, home }: Occasion): boolean {
  const holdsOwn = [root, home].some((own) => own && isWithin(path, own))
  return holdsOwn || !sessionRoot(path) || /^(?:[a-z]:)?\/[^/]*$/i.test(path)
}

/** An offer is for the files that were read, never for all of a person's keys or mail. */
const holdsStore = (path: string, { home = '~' }: Occasion): boolean =>
  [...CREDENTIAL_STORES, ...PERSONAL_STORES].some(
    (store) => path.endsWith(`/${store}`) || isWithin(path, `${home}/${store}`),
  )

/** A file's folder, or else the path itself. */
function outsideFolder(path: string, occasion: Occasion): string | null {
  const shared = (occasion.root ?? '').split('/')
  const segments = path.split('/')
  const apart = segments.slice(
    Math.max(
      0,
      segments.findIndex((segment, at) => segment !== shared[at]),
    ),
  )
  const isSettings = segments.some((name) => name.startsWith('.')) || SETTINGS_FOLDER.test(apart[0] ?? '')
  if (isSettings || SYSTEM_FOLDER.test(path) || /^(?:~|\/(?:home|users)\/[^/]+)\/(?:library|bin)\b/i.test(path))
    return null
  const folders = baseName(path).includes('.') ? [normalizePath('..', path), path] : [path]
  return folders.find((folder) => !isTooWide(folder, occasion)) ?? null
}

function forPush(scope: string, { pushes, mayAdd }: Occasion): string[] | null {
  const push = pushes ? pushes.find((each) => pushScope(each) === scope) : pushOfScope(scope)
  if (!push || !isTopicPush(push)) return null
  const repo = repoOf(push.address ?? '')
  return [scope, ...(repo ? [`forge.write:${repo}`].filter(mayAdd) : [])]
}

/** The scopes that cover one kind of step again. Null for a kind that deserves a look each time. */
function scopesFor({ scope, risk }: Need, occasion: Occasion): string[] | null {
  const { name, resource } = parseScope(scope)
  const itselfIf = (holds: boolean): string[] | null => (holds ? [scope] : null)
  if (name === 'git.commit' || name === 'package.install') return itselfIf(risk !== 'high')
  if (resource === null || resource.includes('*')) return null
  switch (name) {
    case 'git.push':
      return forPush(scope, occasion)
    case 'forge.write':
    case 'network.external':
    case 'sandbox.port':
      return [scope]
    case 'infra.change':
      return [scope]
    case 'network.send':
      return itselfIf(!GRAVE_HOST.test(resource))
    case 'secret.read':
      if (resourceKind(name, resource) !== 'path') return [scope]
      return itselfIf(
        isAnchored(resource) && !hasGlob(resource) && !isTooWide(resource, occasion) && !holdsStore(resource, occasion),
      )
    case 'filesystem.write': {
      const folder = risk !== 'high' && isAnchored(resource) && outsideFolder(resource, occasion)
      return folder ? [`${name}:${folder}`] : null
    }
    case 'shell.exec':
      return itselfIf(risk !== 'high')
    case 'tool.call':
      return itselfIf(risk !== 'high' && !GRAVE_TOOL.test(resource.replace(/[a-z](?=[A-Z])/g, '$&_')))
    case LEAVE_SCOPE:
      return itselfIf(!givesFullAccess(resource) && !LEAVES_WHEN_KNOWN.test(resource))
    default:
      return null
  }
}

/** The narrowest scopes that cover the same kind of step again, or null if any of `needs` should be asked each time. */
export function narrowScopes(needs: readonly Need[], occasion: Occasion): string[] | null {
  const each = needs.map((need) => scopesFor(need, occasion))
  if (needs.length === 0 || each.includes(null) || occasion.pushes?.some((push) => !isTopicPush(push))) return null
  const scopes = [...new Set(each.flatMap((some) => some ?? []))].sort()
  const has = (name: string): boolean => scopes.some((scope) => scope.startsWith(`${name}:`))
  if (has('secret.read') && has('network.send')) return null
  // Sorted, so a folder comes just before what lies in it.
  return scopes.filter((scope, at) => !authorityCovers(scopes.slice(0, at), scope))
}

/** An offer has to be read at a glance. */
const MOST_SCOPES = 12
const MOST_WEIGHED = 200

/** The grant for this session to offer with a call that has to ask. */
export function recommendGrant(
  situation: Situation,
  root: string | null,
  { home, mayAdd = (): boolean => true }: Partial<Pick<Occasion, 'home' | 'mayAdd'>> = {},
): GrantTerms | null {
  const { call, ownerAuthority } = situation
  const lacking = lastingGrantLacks(situation)
  if (lacking.length > MOST_WEIGHED) return null
  const scopes = narrowScopes(lacking, {
    root,
    home,
    pushes: call.pushes ?? [],
    mayAdd: (scope) => authorityCovers(ownerAuthority, scope) && mayAdd(scope),
  })
  return scopes && scopes.length <= MOST_SCOPES ? { lasts: 'session', scopes } : null
}
