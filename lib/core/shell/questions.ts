// What the text of a call leaves open, and the runner's side can look up. Its answers come back as facts.

/** Files whose lines a call would show or copy, and which it does not name one by one. */
export interface Search {
  /** A file, a folder or a glob. */
  path: string
  /** Whether it goes into folders. */
  deep?: boolean
  /** Only lines that match one of these are shown. Without them, any may be. */
  patterns?: string[] | undefined
  syntax?: 'basic' | 'extended' | 'fixed'
  ignoresCase?: boolean
  /** Globs for the only files to search, and for files and folders to leave out. */
  include?: string[]
  exclude?: string[]
  skipsHidden?: boolean
  /** It leaves out what git ignores. */
  skipsIgnored?: boolean
}

/** A script that a project keeps under a name. */
export interface NamedScript {
  file: 'package.json' | 'composer.json' | 'deno.json' | 'Makefile'
  folder: string
  name: string
  /** The packages to look in, in place of the nearest one: their names or folders, or `*`. */
  workspaces?: string[] | undefined
}

export interface Questions {
  searches: Search[]
  scripts: NamedScript[]
  /** Words that git may take for a commit or for a path. */
  gitNames: { folder: string; name: string }[]
  /** Folders for whose repository the call speaks on a forge. */
  repos: string[]
}

export const scriptKey = ({ file, folder, name, workspaces = [] }: NamedScript): string =>
  [`${folder}/${file}`, ...workspaces, name].join(' ')

export const gitNameKey = ({ folder, name }: Questions['gitNames'][number]): string => `${folder} ${name}`
