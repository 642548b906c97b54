import { closeSync, openSync } from 'node:fs'
import { relayPorts } from './port-relay.ts'
import { runJob } from './run-job.ts'

// A program of its own, small because one may start beside every command.

const [task, folder = '', guest] = process.argv.slice(2)
if (task === 'job') runJob(folder).finally(() => process.exit())
else {
  relayPorts(folder, guest ? Number(guest) : null)
  // The command waits for the end of this output. Its number is taken again, or Node would mistake a pipe for it.
  setTimeout(() => {
    closeSync(1)
    openSync('/dev/null', 'r')
  })
}
