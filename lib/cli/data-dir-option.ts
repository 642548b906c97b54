import { Option } from 'commander'

/** For the commands that open the database itself, on the machine that hosts Beckon. */
export const dataDirOption = (): Option =>
  new Option(
    '--data-dir <dir>',
    'where the embedded database lives, unless DATABASE_URL is set (default: ~/.beckon/data)',
  )
