import type { Call } from '../call.ts'
import { isLiteral } from '../marks.ts'
import { parseOptions } from '../options.ts'
import {
  byFlag,
  changesInfra,
  harmless,
  needs,
  type Program,
  type ProgramTable,
  publishes,
  subcommands,
  unknownEffects,
} from '../program.ts'
import { DATABASE_CLIENT } from './databases.ts'

/** A command run in a container has its own files, but a database client there changes a real database. */
function inContainer(call: Call): void {
  call.exec()
  const client = call.args.findIndex(
    (arg, at) => DATABASE_CLIENT.test(arg) && !DATABASE_CLIENT.test(call.args[at + 1] ?? ''),
  )
  if (client > 0) call.launch(call.args.slice(client))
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
  'exec|run': inContainer,
  // The volumes hold the data.
  down: byFlag('-v --volumes', changesInfra, unknownEffects),
})

const docker = subcommands('-H -c -l --host --context --config --log-level', {
  'push|image push|manifest push|buildx imagetools create': publishes,
  'ps|images|logs|inspect|version|info|top|stats|history|port|* ls|container inspect|image inspect': harmless,
  'build|buildx build|buildx bake|image build': build,
  'exec|container exec': inContainer,
  'run|container run': unknownEffects,
  compose,
  'system prune|volume rm|volume prune|stack deploy|stack rm|service create|service update|service rm|service scale':
    changesInfra,
})

const kubectl = subcommands(
  '-n -s -f -l -o --namespace --context --kubeconfig --cluster --user --server --token --as',
  {
    'rollout status|rollout history': unknownEffects,
    [`apply|create|delete|replace|patch|edit|scale|autoscale|rollout|set|label|annotate|taint|drain|cordon|uncordon|expose|
    run|exec|cp|debug|attach|certificate|auth reconcile`]: changesInfra,
    'config current-context|config get-contexts': harmless,
    'get|describe|logs': unknownEffects,
  },
)

const CHANGING_VERB =
  /^(?:create|delete|update|put|deploy|destroy|remove|rm|rb|mb|mv|terminate|modify|attach|detach|start|stop|restart|reboot|reset|resize|scale|set|add|run|invoke|import|restore|enable|disable|register|deregister|associate|disassociate|authorize|revoke|change|execute|publish|send|apply|patch|purge|submit|up|tag|untag|cancel|batch-write|batch-delete)(?:-|$)/

/** The cloud tools have thousands of commands, which are named by their verbs. */
function cloud(call: Call): void {
  const words = parseOptions(
    call.args,
    '--profile --region --project --output --query --name --format -n -g -o',
  ).operands
  const verb = words
    .slice(0, 5)
    .find(
      (word, at) =>
        /^(?:describe|list|get|show|ls)(?:-|$)/.test(word) ||
        (CHANGING_VERB.test(word) && !(at === 0 && word === 'run')),
    )
  const copies = words.some((word) => /^(?:cp|sync|rsync)$/.test(word))
  const uploads =
    copies &&
    words
      .slice(words.findIndex((word) => /^(?:cp|sync|rsync)$/.test(word)) + 2)
      .some((word) => /^(?:s3|gs):\/\//.test(word) || !isLiteral(word))
  const isLocal = /^(?:config|configure|auth|account)$/.test(words[0] ?? '')
  if (!words.slice(0, 2).every(isLiteral)) call.opaque('its subcommand is known only when it runs')
  else if (uploads || (!isLocal && CHANGING_VERB.test(verb ?? ''))) changesInfra(call)
  else call.exec()
}

function deploysOn(commands: string, otherwise: Program = unknownEffects): Program {
  return subcommands('', { [commands]: changesInfra }, otherwise)
}

export const INFRA: ProgramTable = {
  'docker|podman|nerdctl': docker,
  'docker-compose|podman-compose': compose,
  'kubectl|oc': kubectl,
  helm: subcommands('-n --namespace --kube-context --kubeconfig', {
    'install|upgrade|uninstall|delete|del|un|rollback': changesInfra,
    push: publishes,
    version: harmless,
  }),
  'terraform|tofu|terragrunt': subcommands('-chdir', {
    [`apply|destroy|import|taint|untaint|refresh|force-unlock|test|state rm|state mv|state push|state replace-provider|
      workspace delete|run-all apply|run-all destroy|run apply|run destroy`]: changesInfra,
    version: harmless,
  }),
  'aws|gcloud|gsutil|az|doctl|eksctl': cloud,
  'pulumi|cdk|cdktf|sam|sst|serverless|sls': deploysOn(
    'up|update|deploy|destroy|remove|delete|import|bootstrap|sync|stack rm',
  ),
  'fly|flyctl|netlify|firebase|wrangler|railway|kamal|skaffold|argocd|flux|eb': deploysOn(
    'deploy|publish|launch|up|run|rollback|scale|destroy|delete|* deploy|* delete|* destroy|* sync|secrets set|secret put',
  ),
  // With no command, or only a folder, it deploys.
  'vercel|vc': subcommands(
    '-t -S --token --scope --cwd',
    { 'dev|build|ls|list|logs|inspect|whoami|login|link|pull|help|* ls|env pull': unknownEffects },
    changesInfra,
  ),
  heroku: (call) =>
    (call.args.some((arg) => /^(?:\w+:)?(?:destroy|set|unset|scale|restart|rollback|release|reset|run)$/.test(arg))
      ? changesInfra
      : unknownEffects)(call),
  'ansible|ansible-playbook': byFlag('--syntax-check --list-hosts --list-tasks', unknownEffects, changesInfra),
  systemctl: deploysOn('start|stop|restart|reload|enable|disable|mask|reboot|poweroff'),
  'shutdown|reboot|poweroff|halt': changesInfra,
  stripe: subcommands('', {
    'charges create|payment_intents create|payment_intents confirm|payouts create|refunds create|transfers create':
      needs('payment.send'),
  }),
}
