import type { Call } from '../call.ts'
import { parseLeadingOptions, parseOptions } from '../options.ts'
import {
  byFlag,
  byWord,
  harmless,
  installs,
  type Program,
  type ProgramTable,
  publishes,
  subcommands,
  unknownEffects,
  writesDatabase,
} from '../program.ts'
import { interpreter, launcher } from './launchers.ts'

/** `perl -pi -e … file` edits its files as `sed -i` does. */
function editsInPlace(valued: string, inline: string): Program {
  return (call: Call) => {
    const options = parseLeadingOptions(call.args, `${valued} ${inline} -i?`)
    interpreter(`${valued} -i?`, inline)(call)
    if (options.has('-i')) call.write(options.operands.slice(options.has(inline) ? 0 : 1))
  }
}

const INSTALLING =
  'install|reinstall|uninstall|remove|purge|autoremove|update|upgrade|dist-upgrade|full-upgrade|add|del'

export const TOOLCHAINS: ProgramTable = {
  cargo: subcommands('-C -Z --config --color --manifest-path', {
    'install|uninstall|add|remove|rm|update|fetch|binstall': installs,
    'publish|yank|release': publishes,
    'version|help': harmless,
    'run|test|build|check': unknownEffects,
  }),
  rustup: subcommands('', { 'install|update|* install|* add': installs, show: harmless, 'run *': launcher('') }),
  go: subcommands('-C', {
    'get|install|mod download|mod tidy': installs,
    version: harmless,
    env: byFlag('-w -u', unknownEffects, harmless),
  }),
  goreleaser: subcommands('', { 'release|publish': byFlag('--snapshot', unknownEffects, publishes) }),
  gem: subcommands('', { [INSTALLING]: installs, 'push|yank': publishes, list: harmless }),
  'bundle|bundler': subcommands('', { [INSTALLING]: installs, exec: launcher('') }),
  composer: subcommands('', { [`${INSTALLING}|require`]: installs }),
  dotnet: subcommands('', {
    'add|restore|tool install': installs,
    'nuget push': publishes,
    'ef database': writesDatabase,
  }),
  mix: subcommands('', {
    'deps.get|deps.update': installs,
    'hex.publish': publishes,
    'ecto.create|ecto.drop|ecto.migrate|ecto.rollback|ecto.reset|ecto.setup': writesDatabase,
  }),
  'mvn|mvnw': byWord(/^(?:deploy|deploy:.*|release:perform)$/, publishes),
  'gradle|gradlew': byWord(/(?:^|:)publish(?!\w*MavenLocal)\w*$/, publishes),
  'apt|apt-get|dnf|yum|apk|zypper|brew|port|snap|choco|winget': subcommands('-o -t -c', {
    [INSTALLING]: installs,
    list: harmless,
  }),
  pacman: (call) => {
    const options = parseOptions(call.args)
    const syncs = options.has('-S --sync') && !options.has('-s -i -l --search --info --list')
    if (syncs || options.has('-R -U --remove --upgrade')) installs(call)
    else call.exec()
  },
  dpkg: byFlag('-i -r -P --install --remove --purge', installs, unknownEffects),
  perl: editsInPlace('-I -M -m -F?', '-e -E'),
  ruby: editsInPlace('-I -r', '-e'),
  php: interpreter('-d -c', '-r -S'),
  'make|cmake|gcc|g++|clang|rustc|java|javac': unknownEffects,
}
