import { hostOfUrl } from '../../scopes/hosts.ts'
import { baseName } from '../../scopes/paths.ts'
import { OPAQUE_SCOPE, parseScope } from '../../scopes/scopes.ts'
import { isSecretPath } from '../../scopes/secrets.ts'
import type { Call } from '../call.ts'
import { GLOB, isLiteral, isUnknown, plain, UNKNOWN } from '../marks.ts'
import { parseLeadingOptions, parseOptions } from '../options.ts'
import { isDryRun, type Program, type ProgramTable } from '../program.ts'
import { inFolder } from './files.ts'

/** The file that a download is saved as when no name is given. */
function remoteName(url: string, keepsQuery: boolean): string {
  const path = url
    .replaceAll(GLOB, '')
    .replace(keepsQuery ? /#.*/s : /[?#].*/s, '')
    .replace(/^(?:\w+:\/\/)?[^/]*/, '')
  const name = path.endsWith('/') ? '' : baseName(path)
  if (!isLiteral(url) && !isLiteral(path || url)) return UNKNOWN
  return /[{[%]|^\.\.?$/.test(name) ? `${GLOB}*` : name || 'index.html'
}

const CURL_WRITES =
  '-D -c --dump-header --cookie-jar --trace --trace-ascii --stderr --libcurl --etag-save --hsts --alt-svc'
const CURL_SENDS = '-d -F -H -w --data --data-binary --data-ascii --data-urlencode --json --form --header --write-out'
const CURL_PROXIES = '-x --proxy --preproxy --proxy1.0 --socks4 --socks4a --socks5 --socks5-hostname --doh-url'
const CURL_VALUED = `${CURL_WRITES} ${CURL_SENDS} ${CURL_PROXIES} -o -T -K -X -u -A -e -b -m -r -C -E -U -y -Y -z -Q
  --output --output-dir --upload-file --config --url --request --user --user-agent --referer --cookie --max-time --range
  --data-raw --form-string --connect-timeout --retry --retry-delay --retry-max-time --max-redirs --max-filesize --cacert
  --capath --cert --key --resolve --connect-to --unix-socket --limit-rate --proto --proto-redir --noproxy --proxy-user
  --oauth2-bearer --aws-sigv4 --interface --continue-at --url-query --netrc-file --ciphers --tls-max --request-target
  --speed-limit --speed-time --time-cond --etag-compare --keepalive-time --parallel-max --local-port --cert-type --key-type
  --pass --pinnedpubkey --proxy-header --proto-default --dns-servers --mail-from --mail-rcpt --quote`

const CURL_BODIES = '-d -F --data --data-binary --data-ascii --data-urlencode --data-raw --json --form --form-string'

/** Whether a method asks a server to change something. */
const changes = (methods: readonly string[]): boolean =>
  methods.some((method) => !/^(?:GET|HEAD|OPTIONS)$/i.test(method))

function curl(call: Call): void {
  const options = parseOptions(call.args, CURL_VALUED)
  const urls = [...options.operands, ...options.values('--url')]
  const sent = options.values(CURL_SENDS).flatMap((value) => /^(?:[\w.-]+=?)?[@<]([^;]+)/.exec(value)?.[1] ?? [])
  const uploads = sent.length > 0 || options.has('-T --upload-file')
  const hasBody = options.has(CURL_BODIES) && !options.has('-G --get')
  const sends = uploads || hasBody || changes(options.values('-X --request')) || options.has('-Q --quote')
  const turnTo = (url: string): void =>
    sends ? call.send(url, uploads || options.values(CURL_BODIES).some(isUnknown)) : call.contact(url)
  for (const url of [...urls, ...options.values(CURL_PROXIES)]) {
    if (!/^file:/i.test(url)) turnTo(url)
    else if (options.has('-T --upload-file')) call.write([UNKNOWN])
    else call.read([url.replace(/^file:(?:\/\/[^/]*)?/i, '')])
  }
  // With these, the URL no longer says where the request goes.
  if (options.has('--resolve --connect-to')) turnTo(UNKNOWN)
  if (options.has('--unix-socket --abstract-unix-socket')) call.exec()
  if (options.has('-K --config') || options.values('-w --write-out').some((format) => format.includes('%output{'))) {
    call.opaque('curl takes further instructions from elsewhere')
  }
  call.read([...sent, ...options.values('-T --upload-file')])
  call.list(options.values('--netrc-file --key --cert'))
  call.output(options.values(CURL_WRITES))
  const folder = call.within(options.values('--output-dir').slice(-1))
  folder.output(options.values('-o --output').map((path) => (/#\d/.test(path) ? UNKNOWN : path)))
  if (options.has('-O --remote-name --remote-name-all')) {
    folder.write(options.has('-J --remote-header-name') ? [`${GLOB}*`] : urls.map((url) => remoteName(url, false)))
  }
}

const WGET_WRITES = '-o -a --output-file --append-output --save-cookies'
const WGET_VALUED = `${WGET_WRITES} -O -P -i -e -t -T -U -w -l -A -R -D -n --output-document* --directory-prefix* --input-file
  --execute --tries --timeout --user-agent --header --post-data --post-file --body-data --body-file --method --user
  --password --level --accept --reject --limit-rate --load-cookies --referer --wait --config`

function wget(call: Call): void {
  const options = parseOptions(call.args, WGET_VALUED)
  const uploads = options.has('--post-file --body-file')
  const bodies = options.values('--post-data --body-data')
  const sends = uploads || bodies.length > 0 || changes(options.values('--method'))
  for (const url of options.operands)
    if (sends) call.send(url, uploads || bodies.some(isUnknown))
    else call.contact(url)
  if (options.has('-i -H --input-file --span-hosts')) call.contact(UNKNOWN)
  if (options.has('-e --execute --config --use-askpass')) call.exec()
  call.read(options.values('-i --input-file --post-file --body-file'))
  call.output(options.values(`${WGET_WRITES} -O --output-document`))
  if (options.has('-O --output-document --spider')) return
  const many = options.has('-r -m -p -i -x --recursive --mirror --page-requisites --input-file --content-disposition')
  const names = many ? ['.'] : options.operands.map((url) => remoteName(url, true))
  call.within(options.values('-P --directory-prefix').slice(-1)).write(names)
}

/** Options of ssh that run a command here or lead the connection elsewhere. */
function divertsSsh(arg: string): boolean {
  return /Command|ProxyJump|Hostname|Provider|^-[FJS]/i.test(arg) && !/^-[fjs]/.test(arg)
}

const SSH_VALUED = '-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w'

function changesMachine(call: Call, address: string): void {
  const host = isUnknown(address) ? null : hostOfUrl(plain(address))
  call.need(host ? `infra.change:${host}` : 'infra.change')
}

/** What has a scope of its own keeps it. Anything else but a read changes that machine, as an unknown program may. */
function runRemotely(call: Call, host: string, script: string): void {
  for (const scope of call.elsewhere(script).scopes) {
    const { name, resource } = parseScope(scope)
    if (name === OPAQUE_SCOPE) call.opaque('what it runs on the other machine is known only when it runs')
    else if (name === 'secret.read') call.need(`secret.read:${plain(host).replace(/^.*@/, '')}:${resource}`)
    // A branch or a repository there is not the one of the same name here.
    else if (/^(?:git\.push|forge\.write)$/.test(name)) call.need(name)
    else if (/^(?:database|release|payment)\.|^network\.send|^git\.destructive/.test(name)) call.need(scope)
    else if (name !== 'network.external') changesMachine(call, host)
  }
}

function ssh(call: Call): void {
  const options = parseLeadingOptions(call.args, SSH_VALUED)
  const [host, ...rest] = options.operands
  call.write(options.values('-E'))
  if (call.args.slice(0, options.positions[0]).some(divertsSsh)) call.exec()
  if (host === undefined) return
  call.contact(host)
  call.exec()
  const command = parseLeadingOptions(rest, SSH_VALUED).operands.join(' ')
  const isShell = /^(?:(?:ba)?sh(?: -s)?)?$/.test(command)
  const isFed = call.input.piped === true || call.input.fromFile === true
  if (isFed) call.send(host, true)
  // A tunnel, or a shell whose input is not in sight, lets anything be done there.
  if (isShell && call.input.text === undefined && (isFed || !options.has('-T -G -V'))) changesMachine(call, host)
  runRemotely(call, host, isShell ? (call.input.text ?? command) : command)
}

function sftp(call: Call): void {
  const [target] = parseOptions(call.args, '-b -B -c -D -F -i -J -l -o -P -R -S').operands
  const host = target?.replace(/:(?!\/\/).*/s, '')
  call.exec()
  if (host === undefined) return
  call.send(host, true)
  changesMachine(call, host)
}

/** HTTPie and its like send their `name=value` items, and whatever comes on their input. */
function httpie(call: Call): void {
  const { operands, has } = parseOptions(
    call.args,
    '-a -A -o -p --auth --auth-type --output --print --raw --session --timeout',
  )
  const methods = operands.slice(0, /^[A-Z]+$/.test(operands[0] ?? '') ? 1 : 0)
  const [written = UNKNOWN, ...items] = operands.slice(methods.length)
  const url = written.replace(/^:(\d*)/, (_, port) => `localhost:${port || 80}`)
  const fields = items.filter((item) => /^[^:=@]+(?::?=(?!=)|@)/.test(item))
  const files = fields.flatMap((field) => /^[^:=@]+(?::?=)?@([^;]+)/.exec(field)?.[1] ?? [])
  const isFed = Object.keys(call.input).length > 0
  call.read(files)
  call.exec()
  if (!isFed && fields.length === 0 && !changes(methods) && !has('--raw')) call.contact(url)
  else call.send(url, isFed || files.length > 0 || fields.some(isUnknown))
}

function netcat(call: Call): void {
  const host = parseOptions(call.args, '-w -p -a -o -e -c').operands.find((word) => !/^\d+$/.test(word)) ?? UNKNOWN
  if (Object.keys(call.input).length > 0) call.send(host, true)
  else call.contact(host)
  call.exec()
}

function remoteCopy(valued: string): Program {
  return (call: Call) => {
    const options = parseOptions(call.args, valued)
    const hostOf = (operand: string): string | undefined => /^(\w+:\/\/[^/]+|[^/:]{2,}(?=:))/.exec(operand)?.[1]
    const sources = options.operands.slice(0, -1)
    const target = options.operands.at(-1) ?? ''
    const local = sources.filter((source) => !hostOf(source))
    for (const host of options.operands.flatMap((operand) => hostOf(operand) ?? [])) call.contact(host)
    const isDry = isDryRun(call.args) || (valued.includes('--rsh') && options.has('-n'))
    if (isDry) call.list(local)
    else call.search(local, { exclude: options.values('--exclude') })
    for (const source of sources.filter((each) => hostOf(each) && isSecretPath(plain(each.replace(/^[^:]*:/, '')))))
      call.reveal(source.replace(/^[^@:]*@/, ''))
    if (options.has('--remove-source-files') && !isDry) call.delete(local)
    for (const command of options.values('-e --rsh')) call.script(command)
    call.write(options.values('--log-file --write-batch --backup-dir'))
    if (options.values('-o').some(divertsSsh) || options.has('-F -J -S --rsync-path')) call.exec()
    if (sources.length === 0 || isDry) return
    const deletes = call.args.some((arg) => /^--del/.test(plain(arg)))
    const host = hostOf(target)
    if (host) {
      call.send(host, true)
      changesMachine(call, host)
      return
    }
    call.write([target])
    call.mention(inFolder(target, sources))
    if (deletes) call.delete([target])
  }
}

/** A program that only talks to the host in its first operand. */
function probe(valued: string): Program {
  return (call: Call) => {
    const hosts = parseOptions(call.args, valued).operands.filter((word) => !/^(?:\+.*|[A-Z]{1,5}|\d+)$/.test(word))
    for (const host of hosts) call.contact(host.replace(/^@/, ''))
  }
}

export const NETWORK: ProgramTable = {
  curl,
  wget,
  'ssh|mosh|autossh': ssh,
  'sftp|ssh-copy-id': sftp,
  scp: remoteCopy('-c -F -i -J -l -o -P -S'),
  rsync: remoteCopy(
    '-e -f --rsh --chmod --chown --exclude --include --exclude-from --filter --files-from --log-file --backup-dir',
  ),
  'ping|dig|nslookup|host|whois|traceroute': probe('-c -i -t -W -w -s -p -m'),
  'nc|ncat|netcat|telnet': netcat,
  'http|https|xh|xhs': httpie,
  'mail|mailx|sendmail|mutt|msmtp': (call) => call.send(UNKNOWN, true),
  // These put a port of this machine on the internet.
  'ngrok|cloudflared|localtunnel': (call) => {
    call.exec()
    if (call.args.some((arg) => /^(?:http|tcp|start|run|--url|--port)$/.test(arg))) call.send(UNKNOWN, false)
  },
}
