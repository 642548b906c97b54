import { writeFileSync } from 'node:fs'
import { step } from './step.mjs'

/** What a first start unpacks. Running initdb there would take seconds, and twice the memory. Tests need it too. */
export default function packEmptyDatabase() {
  return step({
    name: 'empty database',
    inputs: ['node_modules/@electric-sql/pglite/package.json', 'scripts/build/empty-database.mjs'],
    output: 'dist/database',
    run: async (outdir) => {
      const { PGlite } = await import('@electric-sql/pglite')
      const pglite = await PGlite.create()
      const packed = await pglite.dumpDataDir('gzip')
      await pglite.close()
      writeFileSync(`${outdir}/empty.tar.gz`, Buffer.from(await packed.arrayBuffer()))
    },
  })
}
