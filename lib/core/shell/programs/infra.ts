import { baseName } from '../../scopes/paths.ts'
import type { Call } from '../call.ts'
import { plain } from '../marks.ts'
import { parseLeadingOptions, parseOptions } from '../options.ts'
import {
  byFlag,
  byWord,
  changesInfra,
  harmless,
  needs,
  type Program,
  type ProgramTable,
  publishes,
  subcommands,
  unknownEffects,
  unlessDryRun,
  withKnownOptions,
  writesDatabase,
} from '../program.ts'
import { shellLine } from '../shell-line.ts'
import { DATABASE_CLIENT, sqlClient } from './databases.ts'
import { hosted } from './services.ts'

/** A command in a container has its own files, but its database is a real one, and so are its secrets. */
function inContainer(call: Call): void {
  const client = call.args.findIndex(
    (arg, at) => DATABASE_CLIENT.test(arg) && !DATABASE_CLIENT.test(call.args[at + 1] ?? ''),
  )
  // Where the command begins depends on many options, so it is taken to be at the first known program.
  const start = call.args.findIndex(
    (arg, at) => at > 0 && !call.args[at - 1]?.startsWith('--name') && call.knows(baseName(arg)),
  )
  const scopes = client > 0 || start === -1 ? [] : call.elsewhere(shellLine(call.args.slice(start).map(plain))).scopes
  // On another machine any unknown effect counts as a change, which a look into a container is not.
  const isFirst =
    parseLeadingOptions(call.args, '-e -u -w --env --user --workdir').positions[1] === (client > 0 ? client : start)
  if (!call.isElsewhere || !isFirst || scopes.some((scope) => !/^secret\.|^network\.external/.test(scope))) call.exec()
  if (client > 0) call[call.isElsewhere ? 'run' : 'launch'](call.args.slice(client))
  for (const scope of scopes) {
    if (scope === 'database.write') writesDatabase(call)
    if (scope.startsWith('secret.read:')) call.need(scope.replace(':', ':container:'))
  }
}

function inNewContainer(call: Call): void {
  call.exec()
  inContainer(call)
}

function build(call: Call): void {
  call.exec()
  if (
    call.args.some((arg) => /^--push(?:=true)?$|type=registry|push=true/.test(arg) && !arg.startsWith('--cache-from'))
  ) {
    publishes(call)
  }
}

const compose = subcommands('-f -p --file --project-name --profile --env-file --project-directory', {
  'push|publish': publishes,
  'ps|logs|ls|images|version|top': harmless,
  build,
  exec: inContainer,
  run: inNewContainer,
  // The volumes hold the data.
  down: (call) => (parseOptions(call.args, '-t').has('-v --volumes') ? changesInfra : unknownEffects)(call),
})

const docker = withKnownOptions(
  '-D -v --debug --tls --tlsverify --remote',
  '-H -c -l --host --context --config --log-level --tlscacert --tlscert --tlskey --connection',
  {
    'push|image push|manifest push|buildx imagetools create': publishes,
    'ps|images|logs|inspect|version|info|top|stats|history|port|* ls|container inspect|image inspect': harmless,
    'build|buildx build|buildx bake|image build': build,
    'exec|container exec': inContainer,
    'run|container run': inNewContainer,
    compose,
    [`system prune|volume rm|volume remove|volume prune|stack deploy|stack up|stack rm|stack remove|stack down|
    service create|service update|service rm|service remove|service scale|service rollback`]: changesInfra,
  },
)

const kubectl = withKnownOptions(
  '-A --all-namespaces --insecure-skip-tls-verify',
  '-n -s -f -l -o -v --namespace --context --kubeconfig --cluster --user --server --token --as --request-timeout',
  {
    'rollout status|rollout history': unknownEffects,
    [`apply|create|delete|replace|patch|edit|scale|autoscale|rollout|set|label|annotate|taint|drain|cordon|uncordon|expose|
    run|auth reconcile`]: unlessDryRun(changesInfra),
    'exec|cp|debug|attach|certificate': changesInfra,
    'config current-context|config get-contexts': harmless,
    'get|describe|logs|top': (call) => call.consult(),
  },
)

function deploysOn(commands: string, otherwise?: Program): Program {
  return subcommands('', { [commands]: changesInfra }, otherwise)
}

const PLATFORM_CHANGES = `deploy|redeploy|publish|launch|up|apply|push|provision|env:set|env:unset|variables set|run|rollback|scale|destroy|delete|* deploy|* delete|* destroy|* sync|
  * restart|secrets set|secrets unset|secrets import|secret put`

export const INFRA: ProgramTable = {
  'docker|podman|nerdctl': (call) => {
    const { values, operands } = parseLeadingOptions(call.args, '-H -c -l --host --context --config --log-level')
    const isRemote = values('-H -c --host --context').some(
      (name) => !/^(?:unix:|default$|desktop|colima|orbstack|rancher)/.test(name),
    )
    if (
      isRemote &&
      !operands.slice(0, 2).some((word) => /^(?:ps|ls|logs|images|inspect|info|version|stats)$/.test(word))
    )
      changesInfra(call)
    docker(call)
  },
  'docker-compose|podman-compose': compose,
  'kubectl|oc': kubectl,
  helm: withKnownOptions('--debug', '-n --namespace --kube-context --kubeconfig', {
    'install|upgrade|uninstall|delete|del|un|rollback': unlessDryRun(changesInfra),
    push: publishes,
    version: harmless,
  }),
  'terraform|tofu|terragrunt': subcommands('-chdir', {
    [`apply|destroy|import|taint|untaint|refresh|force-unlock|test|state rm|state mv|state push|state replace-provider|
      workspace delete|apply-all|destroy-all|run-all apply|run-all destroy|run apply|run destroy`]: changesInfra,
    version: harmless,
  }),
  'pulumi|cdk|cdktf|sam|sst|serverless|sls': deploysOn(
    'up|update|deploy|destroy|down|remove|delete|import|bootstrap|sync|refresh|stack rm|state delete',
  ),
  'fly|flyctl|netlify|railway|kamal|skaffold|argocd|flux|eb|azd|nomad|helmfile|copilot|dokku|cf|vapor|ko': deploysOn(
    PLATFORM_CHANGES,
    hosted,
  ),
  // With no command, or only a folder, it deploys.
  'vercel|vc': subcommands(
    '-t -S --token --scope --cwd',
    { 'dev|build|ls|list|logs|inspect|whoami|login|link|pull|help|* ls|env pull': unknownEffects },
    changesInfra,
  ),
  wrangler: subcommands(
    '-c -e --config --env',
    {
      'd1 execute': sqlClient('', '--command', ''),
      'd1 migrations apply': writesDatabase,
      'deploy|versions upload': unlessDryRun(changesInfra),
      [`${PLATFORM_CHANGES}|secret bulk|* * put|* * delete`]: changesInfra,
      'd1 migrations create': unknownEffects,
    },
    hosted,
  ),
  supabase: subcommands(
    '--workdir',
    {
      'db push': unlessDryRun(writesDatabase),
      'db reset|migration up|migration repair': writesDatabase,
      'start|stop': unknownEffects,
      'functions deploy|functions delete|secrets set|secrets unset|projects delete|config push': changesInfra,
    },
    hosted,
  ),
  firebase: byWord(/^emulators:/, unknownEffects, hosted),
  heroku: subcommands(
    '-a -r --app --remote',
    { 'pg:psql|psql': sqlClient('-a --app', '-c --command', '') },
    byWord(/^(?:\w+:)?(?:destroy|set|unset|scale|restart|rollback|release|reset|run)$/, changesInfra, hosted),
  ),
  'ansible|ansible-playbook': byFlag('--syntax-check --list-hosts --list-tasks', unknownEffects, changesInfra),
  systemctl: subcommands('', {
    'start|stop|restart|reload|daemon-reload|enable|disable|mask|reboot|poweroff': changesInfra,
    'status|is-active|is-enabled|is-failed|list-units|list-timers|list-unit-files': harmless,
  }),
  launchctl: deploysOn('load|unload|bootstrap|bootout|kickstart|enable|disable|start|stop|remove|setenv'),
  cap: byWord(/^deploy(?::(?:rollback|restart|migrate))?$/, unlessDryRun(changesInfra)),
  rclone: byWord(/^(?:copy|copyto|sync|move|moveto|delete|deletefile|purge|rcat)$/, unlessDryRun(changesInfra)),
  vault: deploysOn('write|delete|kv put|kv patch|kv delete|kv destroy|policy write|* enable|* disable|* revoke'),
  service: deploysOn('* start|* stop|* restart|* reload'),
  'shutdown|reboot|poweroff|halt|useradd|userdel|usermod|adduser|deluser|groupadd|passwd|chsh|mkfs|swapon':
    changesInfra,
  ufw: subcommands('', { status: harmless }, changesInfra),
  'iptables|ip6tables': byFlag('-L -S -nL -vnL --list', harmless, changesInfra),
  'nginx|apachectl': byFlag('-t -T -v -V configtest', harmless, unknownEffects),
  certbot: subcommands('', { certificates: harmless }, unlessDryRun(changesInfra)),
  pm2: subcommands('', { 'list|ls|status|logs|show|describe': harmless, 'startup|deploy': changesInfra }),
  ip: subcommands(
    '',
    { '* add|* del|* set|* flush|* replace|* change|netns': unknownEffects },
    byFlag('-b -batch', unknownEffects, harmless),
  ),
  stripe: subcommands(
    '',
    {
      [`charges create|charges capture|payment_intents create|payment_intents confirm|payment_intents capture|
      payouts create|refunds create|transfers create|invoices pay`]: needs('payment.send'),
      post: byWord(
        /\/(?:charges|payment_intents|payouts|refunds|transfers|pay)\b/,
        needs('payment.send'),
        changesInfra,
      ),
      'listen|trigger': unknownEffects,
    },
    hosted,
  ),
}
