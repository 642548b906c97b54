import type { Call } from '../call.ts'
import { HOME } from '../marks.ts'
import { parseOptions } from '../options.ts'
import { byName } from '../program.ts'

// Commands that print a secret, or change the person's own set-up, beside whatever else they do. Each pattern is
// matched against the program's arguments, joined by spaces.

const PRINTS_SECRET = byName<RegExp>({
  gh: /^auth (?:token|git-credential|status.* (?:-t|--show-token))\b/,
  glab: /^(?:auth (?:token|status.* (?:-t|--show-token))|config get.* token|variable (?:get|export)|token (?:create|rotate))\b/,
  git: /(?:^| )credential(?:-\w+)? (?:fill|get)$|^config (?:--\S+ |get )*\S+\.(?:token|password|extraheader)$/,
  aws: /\b(?:(?:batch-)?get-secret-value|get-(?:session|federation|authorization)-token|get-login(?:-password)?|get-token|assume-role[\w-]*|export-credentials|create-access-key|kms decrypt|configure get \S*(?:secret|token)\w*)\b|--with-decryption/,
  gcloud: /\b(?:versions access|print-(?:access|identity)-token|keys create|get-key-string|kms decrypt)\b/,
  az: /\b(?:secret (?:show|download)|get-access-token|keys (?:list|renew)|list-keys|show-connection-string|credentials? (?:show|reset)|appsettings list|create-for-rbac|list-publishing-\w+)\b/,
  'kubectl|oc':
    /\bget (?:.* )?secrets?\b(?=.*(?:-o|--output|--template))(?!.*(?:-o|--output)[ =]?(?:name|wide))|\bconfig view.* --(?:raw|flatten)|\bcreate token\b|^whoami.* (?:-t|--show-token)/,
  helm: /\bget (?:values|all)\b/,
  'docker|podman|docker-compose': /^(?:compose )?(?:-\S+ \S+ )*config(?: --format \w+)?$|\binspect\b.*\.Env\b/,
  'terraform|tofu|terragrunt': /\b(?:output.* -(?:raw|json)|state pull|show.* -json)\b/,
  pulumi: /--show-secrets|^config get\b|^env open\b/,
  'vault|bao': /^(?:read|kv get|print token|token create|unwrap)\b/,
  op: /^(?:read|inject|item get|document get|signin.* --raw)\b/,
  'bw|bws|rbw|lpass': /^(?:get|show|list|export|unlock|secret (?:get|list))\b/,
  'pass|gopass': /^(?!ls\b|list\b|find\b|init\b|insert\b|git\b|--version)./,
  doppler: /^secrets(?! (?:set|delete|upload))(?!.*--only-names)|^configure get token/,
  infisical: /^(?:secrets(?! (?:set|delete))|export)/,
  'dotenvx|chamber': /^(?:get|read|export|env|decrypt|keypair)\b/,
  'aws-vault': /^export\b/,
  'sops|age': /(?:^| )(?:-d|--decrypt|decrypt)\b/,
  'gpg|gpg2': /(?:^| )(?:-d|--decrypt|--export-secret-\w+)\b/,
  'ansible-vault': /^(?:view|decrypt)\b/,
  security: /^(?:find-\w+-password.* -[a-z]*[wg]\b|dump-keychain|export\b)/,
  'secret-tool|keyring': /^(?:lookup|search|get)\b/,
  heroku: /^(?:config(?::get)?(?: |$)|auth:token|\w+:credentials|authorizations:create)/,
  'vercel|vc': /^(?:env )?pull\b/,
  netlify: /^env:(?:get|list)\b/,
  railway: /^variables(?!.* (?:--)?set\b)/,
  'fly|flyctl': /^(?:auth token|tokens create)\b/,
  firebase: /^(?:login:ci|functions:(?:config:get|secrets:access))\b/,
  supabase: /^projects api-keys\b/,
  convex: /^env (?:get|list)\b/,
  turso: /\b(?:tokens create|auth token|api-tokens mint)\b/,
  neonctl: /^(?:connection-string|cs)\b/,
  'wrangler|doctl': /^auth token\b/,
  direnv: /^(?:export|dump)\b/,
  launchctl: /^getenv \w*(?:KEY|TOKEN|SECRET|PASSWORD)/,
  pbpaste: /^/,
  stripe: /^config --list/,
  'npm|pnpm|yarn': /^(?:token create|(?:config )?get \S*(?:_auth|[tT]oken|_password))/,
  dotnet: /^user-secrets list\b/,
  'rails|rake':
    /^(?:credentials|secrets|encrypted):(?:show|fetch)\b|^r(?:unner)? .*\bapplication\.(?:credentials|secret)/,
  artisan: /^(?:config:show|env:decrypt)\b/,
  osascript: /tell app\w* .(?:Mail|Messages|Notes|Contacts|Calendar)\b/i,
  ps: /^(?:[auxw]*e[auxw]*|-E)(?: |$)/,
})

/** How any other program is asked for one. */
const ASKS_FOR_SECRET =
  /^(?:[\w-]+[ :]){0,2}?(?:(?:secrets?|tokens?|credentials?|passwords?|api-?keys?)[ :](?:get|show|view|read|reveal|print|access|export|decrypt)|(?:get|show|read|reveal|print)[ :-](?:secret|(?:access-)?token|credentials?|password|api-?key)|auth[ :]token)(?: |$)/

const GLOBALLY =
  /^(?=.*(?:^| )(?:-g|--global|--location=global|global)(?: |$))(?=.*\b(?:install|i|add|remove|rm|uninstall|update|upgrade)\b)|^link$/

const VERSION_MANAGERS = {
  nvm: '.nvm',
  fnm: '.fnm',
  volta: '.volta',
  pyenv: '.pyenv',
  rbenv: '.rbenv',
  rvm: '.rvm',
  sdk: '.sdkman',
}
const SETS_VERSION = /^(?:(?:un)?install|global|default|alias) [^-]/

/** The place, from the home folder unless it starts with `/`, and the commands that write there. */
const CHANGES_SET_UP = byName<Record<string, RegExp>>({
  gh: {
    '.gitconfig': /^auth setup-git\b/,
    '.config/gh': /^(?:auth (?:login|logout|refresh|switch)|config set|alias (?:set|delete|import))\b/,
    '.local/share/gh': /^ext(?:ension)? (?:install|upgrade|remove)\b/,
  },
  glab: { '.config/glab-cli': /^(?:auth (?:login|logout)|config set|alias set)\b/ },
  'npm|pnpm|yarn|bun': {
    '/usr/local': GLOBALLY,
    '.npmrc': /^(?:login|logout|adduser|set|config (?:set|delete))\b(?!.*--location[ =]project)/,
  },
  'brew|port': {
    '/usr/local': /^(?:install|reinstall|uninstall|remove|upgrade|link|unlink|tap \S|services (?:start|stop|restart))/,
  },
  'apt|apt-get|dnf|yum|apk|zypper|snap': { '/usr': /(?:^| )(?:install|remove|purge|autoremove|upgrade|add|del)\b/ },
  'pip|pip3': { '.local': /^install\b.* --(?:user|break-system-packages)\b/, '.config/pip': /^config (?:set|unset)\b/ },
  'pipx|uv': { '.local/bin': /^(?:tool )?(?:install|uninstall|upgrade)\b/ },
  cargo: { '.cargo': /^(?:install|uninstall|binstall|login)\b(?!.*--(?:root|list))/ },
  rustup: {
    '.rustup': /^(?:default \S|update|install|self |(?:toolchain|target|component) (?:install|uninstall|add|remove))/,
  },
  go: { 'go/bin': /^install\b/, '.config/go': /^env -[wu]\b/ },
  gem: { '.gem': /^(?:install|uninstall|update|signin)\b/ },
  'bundle|bundler': { '.bundle': /^config\b.* --global\b/ },
  composer: { '.config/composer': /^global (?:require|remove|update)|^config\b.* (?:-g|--global)\b/ },
  dotnet: {
    '.dotnet/tools': /^tool (?:install|uninstall|update)\b.* (?:-g|--global)\b/,
    '.microsoft/usersecrets': /^user-secrets (?:set|remove|clear)\b/,
    '.nuget': /^nuget (?:add|remove|update) source/,
  },
  'mise|asdf': { '.config/mise': /^(?:use\b.* (?:-g|--global)\b|global \S+ \S|settings set|plugins? (?:add|install))/ },
  cmake: { '/usr/local': /^--install\b(?!.*--prefix)/ },
  'code|cursor': { '.vscode/extensions': /--(?:un)?install-extension\b/ },
  security: { 'Library/Keychains': /^(?:add|delete|import|set)\b/ },
  'xcode-select': { '/var/db': /^(?:-s|--switch|--install|--reset)\b/ },
  ...Object.fromEntries(Object.entries(VERSION_MANAGERS).map(([name, place]) => [name, { [place]: SETS_VERSION }])),
  'docker|podman': { '.docker': /^(?:login|logout|context use)\b/ },
  'kubectl|oc': { '.kube': /^config (?:use|set|unset|delete|rename)/ },
  aws: { '.aws': /^configure(?: set\b|$)/, '.kube': /\bupdate-kubeconfig\b/ },
  gcloud: {
    '.config/gcloud': /^(?:config (?:set|unset)|auth (?:login|revoke|activate|application-default login))/,
    '.kube': /\bget-credentials\b/,
  },
  az: { '.azure': /^(?:login|logout|account set)\b/ },
  'claude|codex|gemini': {
    '.mcp.json': /^(?:mcp (?:add|remove)|plugin (?:install|uninstall|enable|disable|marketplace add)|config set)/,
  },
  crontab: { '/var/spool/cron': /^(?!-l$)/ },
  defaults: { 'Library/Preferences': /^(?:write|delete|import)\b/ },
})

export function reachesFurther(call: Call, name: string): void {
  const program = name.toLowerCase().replace(/\.(?:exe|cmd)$/, '')
  const line = call.args
    .slice(0, 40)
    .map((arg) => arg.slice(0, 100))
    .join(' ')
  const pattern = PRINTS_SECRET.get(program) ?? (call.knows(program) ? null : ASKS_FOR_SECRET)
  if (pattern?.test(line)) {
    // The name tells one secret from another, so that a grant for one does not cover the rest.
    const words = parseOptions(call.args, '-o -n --output --namespace --query --format').operands.slice(0, 6)
    const named = call.args.filter((arg) => /^--(?:secret|name|secret-id|vault-name)=/.test(arg))
    call.reveal(
      [program, ...words, ...named]
        .join(' ')
        .replace(/[\p{Cc}*\uFDD0]/gu, '?')
        .slice(0, 200),
    )
  }
  for (const [place, command] of Object.entries(CHANGES_SET_UP.get(program) ?? {}))
    if (command.test(line)) call.write([place.startsWith('/') ? place : `${HOME}/${place}`])
}
