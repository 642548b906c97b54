import type { Policy } from '../sandbox/policy.ts'
import type { Upstream } from './proxy.ts'

const either = (env: NodeJS.ProcessEnv, name: string): string | undefined => env[name] || env[name.toUpperCase()]

export const upstreamIn = (env: NodeJS.ProcessEnv): Upstream => ({
  http: either(env, 'http_proxy') || either(env, 'all_proxy'),
  https: either(env, 'https_proxy') || either(env, 'all_proxy'),
  except: either(env, 'no_proxy')?.match(/[^\s,]+/g) ?? [],
})

/** The variables of a contained command, whose only way out is the proxy at `port`. */
export function environmentFor(
  { removed, variables }: Policy,
  env: NodeJS.ProcessEnv,
  port: number,
): NodeJS.ProcessEnv {
  const [proxy, own] = [`http://127.0.0.1:${port}`, 'localhost,127.0.0.1,::1,0.0.0.0']
  const proxies = Object.entries({ http_proxy: proxy, https_proxy: proxy, all_proxy: proxy, no_proxy: own })
  const java = ['http', 'https'].map((kind) => `-D${kind}.proxyHost=127.0.0.1 -D${kind}.proxyPort=${port}`).join(' ')
  const kept = Object.entries(env).filter(([name]) => !removed.includes(name) && !/_(?:no)?proxy$/i.test(name))
  return {
    ...Object.fromEntries([...kept, ...proxies, ...proxies.map(([name, value]) => [name.toUpperCase(), value])]),
    ...variables,
    YARN_HTTP_PROXY: proxy,
    YARN_HTTPS_PROXY: proxy,
    NODE_USE_ENV_PROXY: '1',
    MAVEN_OPTS: `${variables.MAVEN_OPTS} ${java} -Daether.connector.http.useSystemProperties=true`,
    GRADLE_OPTS: `${env.GRADLE_OPTS ?? ''} ${java}`.trim(),
  }
}
