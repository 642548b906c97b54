import { once } from 'node:events'
import { constants } from 'node:os'
import { messageOf } from '../../contract/errors.ts'
import { beckonHome } from '../../server/host/home.ts'
import { type Exit, execute } from '../execute.ts'
import { HOW_TO_ASK } from '../sandbox/advice.ts'
import { type Opening, takePass } from '../sandbox/line.ts'
import { contain } from './contain.ts'

// `beckon sandbox`, which only Beckon itself starts. It has a bundle of its own, since it runs for every command.

const NOT_RUN = 126

async function explained(words: string[], opening: Opening): Promise<Exit> {
  const exit = await contain(words, opening)
  if (exit.hindrance) console.error(`Beckon: ${exit.hindrance} ${HOW_TO_ASK}`)
  return exit
}

async function runPass(pass: string, command: string): Promise<number> {
  const wrapped = takePass(pass, command, beckonHome())
  if (!wrapped) throw new Error('This line runs only once, and only as the hook wrote it. Give the plain command.')
  const words = ['/bin/bash', '--norc', '-c', '--', `${wrapped.before ?? ''}${command}`]
  const { code, signal } = wrapped.root === undefined ? await execute(words) : await explained(words, wrapped)
  return signal ? 128 + constants.signals[signal] : typeof code === 'number' ? code : NOT_RUN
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
