export const WHAT_IS_CLOSED =
  'this ran in a sandbox. It can write only to the project and the temporary folder, and not to hook or git settings. It sees no credentials, and reaches only package registries and the hosts and ports that were granted.'

export const HOW_TO_ASK =
  'If that is what stopped it, ask with human_consent for network.external:HOST, sandbox.port:PORT or sandbox.leave:PROGRAM, and run it again. Do not work around it.'
