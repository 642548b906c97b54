import { existsSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import type { RunnerName } from '../agents/names.ts'
import { SETUPS } from '../agents/setups.ts'
import { gitFolderOf, holds, worktreesOf } from '../facts/repository.ts'
import { isProject, type Link } from '../projects.ts'
import type { Edit } from './edits.ts'
import { hookEdits } from './hook-settings.ts'
import { launchFor } from './launch.ts'
import { holdsOtherServer, serverPath } from './mcp-settings.ts'

/** `lines` make one block a file. */
function withLinesJoined(edits: Edit[]): Edit[] {
  const blocks = new Map<string, string[]>()
  for (const edit of edits)
    if ('lines' in edit) blocks.set(edit.file, [...(blocks.get(edit.file) ?? []), ...edit.lines])
  const joined = [...blocks].map(([file, lines]) => ({ file, lines: [...new Set(lines)] }))
  return [...edits.filter((edit) => !('lines' in edit)), ...joined]
}

/** All that has to hold in a runner's settings for these connections. One user can have several folders of settings. */
export function wantedEdits(runner: RunnerName, all: Link[]): Edit[] {
  const setup = SETUPS[runner]
  const links = all.filter(({ files }) => files)
  const places = new Map(links.flatMap(({ files }) => (files ? [[files.hooks, files.mcp] as const] : [])))
  const own = [...places].flatMap(([hooks, mcp]): Edit[] => {
    const launch = launchFor(runner, hooks, links)
    return [
      ...launch.script,
      ...hookEdits(setup, hooks, launch),
      ...(setup.secondHooks?.(dirname(hooks), (file) => hookEdits(setup, file, launch)) ?? []),
      ...(holdsOtherServer(setup, mcp) ? [] : [{ file: mcp, path: serverPath(mcp), value: launch.mcp }]),
    ]
  })
  // Settings for a folder that is gone would bring it back.
  const present = links.filter(({ root }) => root === null || existsSync(root))
  return withLinesJoined([...own, ...(present.length > 0 ? (setup.edits?.(present) ?? []) : [])])
}

/** The files that Beckon made in a worktree hold this machine's paths, so git is told to pass them over. */
export function ignoreEdits(links: Link[], created: string[]): Edit[] {
  const edits = links.filter(isProject).flatMap((project) => {
    const [git, worktrees] = [gitFolderOf(project), worktreesOf(project).sort((a, b) => b.length - a.length)]
    const lines = created.flatMap((file) => {
      const worktree = !holds(git, file) && worktrees.find((each) => holds(each, file))
      return worktree ? `/${relative(worktree, file).replaceAll('\\', '/')}`.replace(/[*?[]/g, '\\$&') : []
    })
    return lines.length > 0 && existsSync(join(git, 'HEAD')) ? { file: join(git, 'info/exclude'), lines } : []
  })
  return withLinesJoined(edits)
}
