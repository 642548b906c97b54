// A Temporal workflow that waits for approval while other work goes on.
//   temporal server start-dev
//   cd examples/temporal && npm install && BECKON_KEY=... npm start
import { randomUUID } from 'node:crypto'
import { fileURLToPath } from 'node:url'
import { Client, Connection } from '@temporalio/client'
import { NativeConnection, Worker } from '@temporalio/worker'
import * as activities from './activities.js'

const address = process.env.TEMPORAL_ADDRESS ?? '127.0.0.1:7233'
const taskQueue = 'beckon-example'

const client = new Client({ connection: await Connection.connect({ address, connectTimeout: '1 minute' }) })
const connection = await NativeConnection.connect({ address })
const workflowsPath = fileURLToPath(new URL('workflows.js', import.meta.url))
const worker = await Worker.create({ connection, taskQueue, activities, workflowsPath })

const args = [{ region: 'eu', replicas: 2 }]
console.log(await worker.runUntil(client.workflow.execute('release', { taskQueue, workflowId: randomUUID(), args })))
await Promise.all([connection.close(), client.connection.close()])
