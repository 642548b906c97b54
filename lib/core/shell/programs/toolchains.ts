import type { Call } from '../call.ts'
import { parseLeadingOptions, parseOptions } from '../options.ts'
import {
  byFlag,
  byWord,
  changesInfra,
  harmless,
  installs,
  needs,
  type Program,
  type ProgramTable,
  publishes,
  subcommands,
  unknownEffects,
  unlessDryRun,
  writesDatabase,
} from '../program.ts'
import { migrates } from './databases.ts'
import { interpreter, launcher } from './launchers.ts'
import { runsTask } from './scripts.ts'
import { unknownProgram } from './unknown.ts'

/** `perl -pi -e … file` edits its files as `sed -i` does. */
function editsInPlace(valued: string, inline: string): Program {
  return (call: Call) => {
    const options = parseLeadingOptions(call.args, `${valued} ${inline} -i?`)
    interpreter(`${valued} -i?`, inline)(call)
    if (options.has('-i')) call.write(options.operands.slice(options.has(inline) ? 0 : 1))
  }
}

/** What the goals and tasks of the JVM's build tools do, by the plugins' own names for them. */
const GOALS: [RegExp, Program][] = [
  [
    /(?:^|:)(?:flyway:?(?:clean|migrate|repair|undo|baseline)|liquibase:?(?:update|rollback\w*|dropAll)|dropAll)$/i,
    writesDatabase,
  ],
  [
    /(?:^|:)(?:appengine|heroku|azure-?\w+|wildfly|tomcat\d?|k8s|oc|cargo):?(?:(?:re|un)?deploy|apply)\w*$/i,
    changesInfra,
  ],
  [
    /^(?:deploy(?::.*)?|site-deploy|release:perform|jib:build|docker:push)$|(?:^|:)(?:publish(?!\w*Local|M2)\w*|jib|dockerPush\w*|uploadArchives|jreleaser:?(?:[fF]ull-?)?[rR]elease|closeAndRelease\w+|appDistributionUpload\w*)$/,
    publishes,
  ],
  [/^(?:release:prepare|scm:(?:checkin|tag))$/, needs('git.push')],
]

function buildTool(valued: string): Program {
  return (call: Call) => {
    const goals = parseOptions(call.args, valued).operands
    const found = goals.flatMap((goal) => GOALS.find(([name]) => name.test(goal))?.[1] ?? [])
    if (call.args.includes('--publishImage')) found.push(publishes)
    for (const program of found.length > 0 ? found : [unknownEffects]) program(call)
  }
}

function make(call: Call): void {
  const options = parseOptions(call.args, '-C -f -I -j? -o -W --directory --file')
  const targets = options.operands.filter((word) => !word.includes('='))
  const there = call.within(options.values('-C --directory'))
  call.exec()
  if (options.has('-n -q --dry-run --just-print')) return
  for (const name of targets) runsTask(call, name)
  if (options.has('-f --file')) return
  for (const name of targets.length > 0 ? targets : ['']) there.runNamed({ file: 'Makefile', name })
}

function taskRunner(call: Call): void {
  const { operands } = parseOptions(call.args, '-f -d -p --filter --projects')
  call.exec()
  for (const word of operands.slice(0, 3)) runsTask(call, word)
}

function composerScript(call: Call): void {
  const [name = ''] = parseOptions(call.args).operands
  call.exec()
  call.runNamed({ file: 'composer.json', name })
  runsTask(call, name)
}

const INSTALLING =
  'install|reinstall|uninstall|remove|purge|autoremove|update|upgrade|dist-upgrade|full-upgrade|add|del'

export const TOOLCHAINS: ProgramTable = {
  cargo: subcommands(
    '-C -Z --config --color --manifest-path',
    {
      'install|uninstall|add|remove|rm|update|fetch|binstall': installs,
      publish: unlessDryRun(publishes),
      'yank|release': publishes,
      'version|help': harmless,
      'run|test|build|check|bench|doc|clippy|fmt|tree|new|nextest': unknownEffects,
      owner: byFlag('-a -r --add --remove', publishes, unknownEffects),
    },
    unknownProgram,
  ),
  rustup: subcommands('', { 'install|update|* install|* add': installs, show: harmless, 'run *': launcher('') }),
  go: subcommands('-C', {
    'get|install|mod download|mod tidy': installs,
    'run|tool': launcher('-tags -ldflags -mod'),
    version: harmless,
    env: byFlag('-w -u', unknownEffects, harmless),
  }),
  goreleaser: subcommands('', { 'release|publish': byFlag('--snapshot', unknownEffects, publishes) }),
  gem: subcommands('', { [INSTALLING]: installs, 'push|yank': publishes, list: harmless }),
  'bundle|bundler': subcommands('', { [INSTALLING]: installs, exec: launcher('') }),
  composer: subcommands(
    '-d --working-dir',
    { [`${INSTALLING}|require`]: installs, exec: launcher(''), 'run|run-script': composerScript },
    composerScript,
  ),
  dotnet: subcommands('', {
    'add|restore|tool install': installs,
    'nuget push|nuget delete': publishes,
    'ef database': writesDatabase,
  }),
  'dotnet-ef': subcommands('', { database: writesDatabase }),
  'svn|p4': subcommands('', { 'commit|ci|submit|import': needs('git.push') }),
  'eas|eas-cli': subcommands('', {
    'submit|update|deploy': publishes,
    build: byFlag('--local', unknownEffects, publishes),
  }),
  'gh-pages|surge': publishes,
  'skopeo|crane': subcommands('', { 'copy|cp|push|sync|delete|tag': publishes }),
  xcrun: byWord(/^(?:--upload-(?:app|package)|submit)$/, publishes),
  fastlane: byWord(/^(?:beta|deliver|pilot|supply|testflight|upload_\w+)$/, publishes, taskRunner),
  // Their `push` goes to a device, or names an event.
  'adb|act': unknownEffects,
  nuget: subcommands('', { 'push|delete': publishes }),
  pod: subcommands('', { 'install|update': installs, 'trunk push|repo push': publishes }),
  mix: subcommands('', {
    'deps.get|deps.update': installs,
    'hex.publish': publishes,
    'ecto.create|ecto.drop|ecto.migrate|ecto.rollback|ecto.reset|ecto.setup': migrates,
  }),
  'mvn|mvnw|mvnd': buildTool('-f -pl -P -s -T -rf'),
  'gradle|gradlew': unlessDryRun(buildTool('-p -x --tests --project-dir --exclude-task')),
  'sbt|lein|ant': buildTool('-f'),
  'make|gmake': make,
  'just|task|rake|invoke|mage|nx|turbo|moon': taskRunner,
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
  'cmake|gcc|g++|clang|rustc|java|javac': unknownEffects,
}
