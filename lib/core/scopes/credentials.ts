// Plain data, for the gate, which asks before these are read, and for the sandboxes, which hide them.

const words = (text: string): string[] => text.trim().split(/\s+/)
const onMac = (...names: string[]): string[] => names.map((name) => `Library/Application Support/${name}`)

/** The files and folders in which programs keep a person's keys and tokens, from the home folder. */
export const CREDENTIAL_STORES: readonly string[] = [
  ...words(`
    .ssh .gnupg .password-store .netrc .authinfo .authinfo.gpg .local/share/keyrings .local/share/kwalletd .pki
    .git-credentials .git-credential-cache .cache/git/credential .config/git/credentials
    .config/gh .config/hub .config/glab-cli .config/github-copilot
    .aws .azure .config/gcloud .boto .s3cfg .oci .config/doctl .config/hcloud .config/rclone .fly .config/.wrangler
    .wrangler .config/netlify .local/share/com.vercel.cli .config/configstore/firebase-tools.json .config/stripe
    .kube .docker/config.json .config/containers/auth.json .config/helm/registry .vault-token .config/op
    .config/sops .terraformrc .terraform.d/credentials.tfrc.json .pulumi/credentials.json .databrickscfg .sentryclirc
    .npmrc .yarnrc.yml .config/pnpm/rc .pypirc .config/pypoetry/auth.toml .local/share/uv/credentials
    .cargo/credentials .cargo/credentials.toml .gem/credentials .local/share/gem/credentials .m2/settings.xml
    .m2/settings-security.xml .gradle/gradle.properties .composer/auth.json .config/composer/auth.json
    .cache/huggingface/token .cache/huggingface/stored_tokens .huggingface/token .kaggle
    .pgpass .my.cnf .mylogin.cnf
    .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .gemini/mcp-oauth-tokens.json .gemini/.env
    .config/cursor/auth.json Library/Keychains`),
  ...onMac('com.vercel.cli', 'doctl', 'sops'),
]

/** A person's mail, messages, browser data and shell history, from the home folder. */
export const PERSONAL_STORES: readonly string[] = [
  ...words(`
    .mozilla .thunderbird .config/google-chrome .config/chromium .config/BraveSoftware .config/microsoft-edge
    .config/Signal .config/Slack .config/discord .local/share/evolution Maildir snap/firefox snap/chromium
    .bash_history .zsh_history .local/share/fish/fish_history
    Library/Mail Library/Messages Library/Cookies Library/Safari`),
  ...onMac('Google/Chrome', 'Firefox', 'BraveSoftware', 'Microsoft Edge', 'Arc', 'Signal', 'Slack', 'discord'),
]

const CREDENTIAL_NAME =
  /(?:TOKEN|SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|APIKEY)S?(?:_|$)|(?:^|_)(?:KEYS?|PAT|PASS|AUTH|COOKIE|DSN)(?:_|$)|_PWD$|^(?:OP|BW)_SESSION|WEBHOOK_URL$/i
/** Git takes settings from such variables, and fails if one of a set is missing. */
const NOT_A_CREDENTIAL = /^GIT_CONFIG_KEY_\d+$/

/** Whether a variable's name says that it holds a credential. */
export const isCredentialName = (name: string): boolean => CREDENTIAL_NAME.test(name) && !NOT_A_CREDENTIAL.test(name)
