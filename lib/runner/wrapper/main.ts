import { once } from 'node:events'
import { constants } from 'node:os'
import { messageOf } from '../../contract/errors.ts'
import { HOW_TO_ASK, WHAT_IS_CLOSED } from '../sandbox/advice.ts'
import { takePass } from '../sandbox/line.ts'
import { contain } from './contain.ts'

// `beckon sandbox`, which only Beckon itself starts. It has a bundle of its own, since it runs for every command.

const NOT_RUN = 126

async function runPass(pass: string, command: string): Promise<number> {
  const wrapped = takePass(pass, command)
  if (!wrapped) throw new Error('This line runs only once, and only as the hook wrote it. Give the plain command.')
  const { code, signal, interrupted, refused } = await contain(['bash', '--norc', '-c', '--', command], wrapped)
  if (refused.length > 0) console.error(`Beckon: the sandbox refused ${refused.join(', ')}. ${HOW_TO_ASK}`)
  else if (code !== 0 && !interrupted) console.error(`Beckon: ${WHAT_IS_CLOSED} ${HOW_TO_ASK}`)
  return signal ? 128 + constants.signals[signal] : Number(code)
}

const [home = '', pass = '', command = ''] = process.argv.slice(3)
process.env.BECKON_HOME = home
try {
  // A keeper is told what to run over a channel, which no shell line has.
  if (process.send) await (await import('./keeper.ts')).keep((await once(process, 'message'))[0])
  else process.exit(await runPass(pass, command))
} catch (error) {
  console.error(`Beckon: nothing ran. ${messageOf(error)}`)
  process.exit(NOT_RUN)
}
