import type { Call } from '../call.ts'
import { isLiteral } from '../marks.ts'
import { parseOptions } from '../options.ts'
import { changesInfra, isDryRun, type Program, type ProgramTable, writesDatabase } from '../program.ts'
import { isChangingSql } from './databases.ts'

// The programs of hosted services have thousands of commands between them, so each is judged by its verb.

const CHANGING_VERB =
  /^(?:create|delete|update|put|(?:re|un)?deploy|destroy|remove|rm|rb|mb|mk|mv|terminate|modify|attach|detach|start|stop|restart|reboot|reset|resize|scale|set|unset|add|run|invoke|import|load|restore|enable|disable|register|deregister|associate|disassociate|authorize|revoke|grant|change|execute|publish|send|apply|patch|purge|submit|up|tag|untag|cancel|release|rotate|replace|upgrade|upload|push|rollback|promote|rename|repair|resume|suspend|pause|reconcile|(?:un)?install|provision|trigger|route|funnel|ssh|scp|connect|swap|transact-write|batch-write|batch-delete)(?:-|$)/
const READING_VERB =
  /^(?:(?:batch-|admin-)?(?:describe|list|get)|show|ls|view|status|info|logs?|tail|help|search|lookup|filter|query|scan|select|head|wait|validate|estimate|simulate|test|check|preview|presign|decode|diff|(?:start|stop)-(?:query$|live-tail))(?:-|$)/
/** These only touch the program's own settings, or the project's files. */
const LOCAL = /^(?:config|configure|auth|account|login|sso|init|dev|local|completion|generate|gen|types)$/
const BUCKET = /^(?:s3|gs):\/\//

/** The first word that says whether the command looks or changes. */
const verbOf = (words: readonly string[]): string =>
  words.slice(0, 5).find((word) => READING_VERB.test(word) || CHANGING_VERB.test(word)) ?? ''

const changes = (verb: string): boolean => CHANGING_VERB.test(verb) && !READING_VERB.test(verb)

function cloudBy(isChange: (words: string[]) => boolean): Program {
  return (call: Call) => {
    const options = parseOptions(
      call.args,
      '--profile --region --project --output --query --name --format --exclude --include --endpoint-url -n -g -o',
    )
    const words = options.operands
    const copy = words.findIndex((word) => /^(?:cp|sync|rsync)$/.test(word))
    const [source = '', ...targets] = copy === -1 ? [] : words.slice(copy + 1)
    const uploads = targets.some((word) => BUCKET.test(word) || !isLiteral(word))
    if (BUCKET.test(source) && !uploads) {
      call.output(targets.slice(0, 1))
      if (options.has('-d --delete --delete-unmatched-destination-objects')) call.delete(targets.slice(0, 1))
    }
    if (uploads && !BUCKET.test(source)) {
      call.search([source], { exclude: options.values('--exclude') })
      call.upload(true)
    }
    if (!words.slice(0, 2).every(isLiteral)) call.opaque('its subcommand is known only when it runs')
    else if (words[0] === 's3' && isDryRun(call.args)) call.exec()
    else if (call.args.some(isChangingSql)) writesDatabase(call)
    else if (uploads || (!LOCAL.test(words[0] ?? '') && isChange(words))) changesInfra(call)
    else call.exec()
  }
}

/** Google's first word may be the service `run`. */
const byVerb = (words: string[]): boolean => changes(verbOf(words.slice(words[0] === 'run' ? 1 : 0)))

/** Amazon names its operations `verb-noun`, with too many verbs to list, so whatever does not look changes. */
const byOperation = (words: string[]): boolean =>
  /^[a-z]+-[a-z]/.test(words[1] ?? '') ? !READING_VERB.test(words[1] ?? '') : byVerb(words)

const wordsOf = (call: Call): string[] =>
  parseOptions(call.args, '-a -c -e -p -r --app --config --env --project --workdir').operands.flatMap((word) =>
    word.split(':'),
  )

/** For the commands of a hosted service that its own table does not name. */
export const hosted: Program = (call) => {
  const words = wordsOf(call)
  const isLocal =
    LOCAL.test(words[0] ?? '') || call.args.some((arg) => /^(?:-h|--help|--local)$/.test(arg)) || isDryRun(call.args)
  const flags = call.args.filter((arg) => /^--(?:set|create|delete)$/.test(arg))
  if (call.args.some(isChangingSql)) writesDatabase(call)
  else if (!isLocal && (changes(verbOf(words)) || flags.length > 0)) changesInfra(call)
  else call.exec()
}

const HOSTED_THING =
  /^(?:secret|bucket|cluster|domain|dns|deploy(?:ment)?|database|instance|machine|droplet|certificate|webhook|subscription|stack|tunnel)s?$/

/** Whether the words of an unknown program name something that lives in a service, and then change it. */
export const changesHostedThing = (words: readonly string[]): boolean =>
  words.some((word, at) => HOSTED_THING.test(word) && changes(verbOf(words.slice(at + 1, at + 2))))

export const SERVICES: ProgramTable = {
  aws: cloudBy(byOperation),
  'gcloud|gsutil|az|doctl|eksctl|oci|hcloud|scw|linode-cli|vultr-cli|ibmcloud|aliyun|s3cmd|bq|openstack':
    cloudBy(byVerb),
  [`convex|modal|render|koyeb|turso|neonctl|pscale|amplify|databricks|twilio|sentry-cli|auth0|istioctl|linkerd|velero|
    consul|mcli|kafka-topics|kafka-topics.sh|rabbitmqctl|tailscale|coolify`]: hosted,
}
