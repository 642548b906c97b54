import type { Facts } from '../../contract/facts.ts'
import { hostOfUrl } from '../scopes/hosts.ts'
import { analyzeCommand } from '../shell/analyze.ts'
import { type Analysis, Effects, joinPath } from '../shell/effects.ts'
import { HOME, withoutMarks } from '../shell/marks.ts'

type Args = Record<string, unknown>

function isText(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== '' && !value.includes('\0')
}

/** Runners expand a leading `~` in the paths of their file tools. */
function locate(path: string, cwd: string | undefined): string {
  const expand = (text: string): string => withoutMarks(text).replace(/^~(?=[\w.-]*(?:[/\\]|$))/, HOME)
  return joinPath(expand(cwd || '.'), expand(path))
}

function onPaths(
  kind: 'read' | 'write' | 'delete',
  paths: readonly unknown[],
  cwd: string | undefined,
  facts: Facts,
): Analysis {
  const effects = new Effects(facts)
  for (const path of paths.length > 0 ? paths : [undefined]) {
    if (!isText(path)) effects.opaque('a path is missing or is not text')
    else if (kind === 'read') effects[facts.names_only ? 'list' : 'show'](locate(path, cwd))
    else effects.change(kind, locate(path, cwd))
  }
  return effects.result()
}

function unreadable(reason: string): Analysis {
  const effects = new Effects()
  effects.opaque(reason)
  return effects.result()
}

function onUrl(url: unknown, facts: Facts): Analysis {
  if (!isText(url)) return unreadable('the URL is missing or is not text')
  const file = /^\s*file:(?:\/\/[^/]*)?(.*)/is.exec(url)?.[1]
  if (file !== undefined) {
    return onPaths(
      'read',
      [file.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))],
      '/',
      facts,
    )
  }
  const host = hostOfUrl(url)
  if (!host) return unreadable('the URL names no host')
  return { ...new Effects().result(), scopes: [`network.external:${host}`], urls: [url.trim()] }
}

/** The effects of a built-in tool, or null for any other tool. Arguments that make no sense are never a read. */
export function analyzeBuiltIn(tool: string, args: Args, cwd: string | undefined, facts: Facts = {}): Analysis | null {
  switch (tool) {
    case 'shell':
      return isText(args.command)
        ? analyzeCommand(args.command, cwd, facts)
        : unreadable('the command is missing or is not text')
    case 'read_file':
      return onPaths('read', [args.path], cwd, facts)
    case 'write_file':
      return onPaths('write', [args.path], cwd, facts)
    case 'delete_file':
      return onPaths('delete', [args.path], cwd, facts)
    case 'edit_files':
      return onPaths('write', Array.isArray(args.changes) ? args.changes.map((change) => change?.path) : [], cwd, facts)
    case 'fetch':
      return onUrl(args.url, facts)
    default:
      return null
  }
}
