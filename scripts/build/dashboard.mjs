import { execFileSync } from 'node:child_process'
import { cpSync, rmSync } from 'node:fs'

/** Next's standalone output, with the files that it leaves to a CDN. */
export function buildDashboard(outdir) {
  execFileSync(process.execPath, ['node_modules/next/dist/bin/next', 'build'], {
    stdio: 'inherit',
    env: { ...process.env, NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' },
  })
  // npm leaves links out of a package. Next copies .env files, which must stay out of one.
  const filter = (path) => !/[\\/]\.env[^\\/]*$/.test(path)
  cpSync('.next/standalone', outdir, { recursive: true, dereference: true, filter })
  cpSync('.next/static', `${outdir}/.next/static`, { recursive: true })
  cpSync('public', `${outdir}/public`, { recursive: true })
  rmSync(`${outdir}/server.js`)
}
