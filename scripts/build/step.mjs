import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const TEST_ONLY = /\.test\.tsx?$|[\\/]testing[\\/]|[\\/]fixtures[\\/]/

function filesIn(path) {
  if (!existsSync(path) || TEST_ONLY.test(path)) return []
  if (!statSync(path).isDirectory()) return [path]
  return readdirSync(path).flatMap((name) => filesIn(join(path, name)))
}

/** Contents and not dates, which a checkout or a copy changes. */
function fingerprint(inputs) {
  const hash = createHash('sha256')
  for (const file of inputs.flatMap(filesIn).sort()) hash.update(`${file}\0`).update(readFileSync(file))
  return hash.digest('hex')
}

/** Makes `output` afresh, unless it was made from these very inputs. */
export async function step({ name, inputs, output, force = false, run }) {
  const stamp = join(output, '.built-from')
  const wanted = fingerprint(inputs)
  if (!force && existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return
  console.error(`Building the ${name}…`)
  rmSync(output, { recursive: true, force: true })
  mkdirSync(output, { recursive: true })
  try {
    await run(output)
  } catch (error) {
    console.error(`Could not build the ${name}: ${error.message}`)
    process.exit(1)
  }
  writeFileSync(stamp, wanted)
}
