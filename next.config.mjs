// Security headers are set by lib/server, which makes each page's nonce and hands Next only what is not the API.
/** @type {import('next').NextConfig} */
export default {
  output: 'standalone',
  outputFileTracingRoot: import.meta.dirname,
  // The image optimiser is a native binary for one platform, and the package is for all of them.
  outputFileTracingExcludes: { '*': ['node_modules/sharp/**', 'node_modules/@img/**'] },
  images: { unoptimized: true },
  // Otherwise the development server writes files for coding agents into the checkout.
  agentRules: false,
  poweredByHeader: false,
  // `npm run typecheck` does that.
  typescript: { ignoreBuildErrors: true },
  experimental: { turbopackFileSystemCacheForBuild: true },
}
