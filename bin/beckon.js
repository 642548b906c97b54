#!/usr/bin/env node
// A hook runs before every tool call, so it has a bundle of its own, compiled by the build, and loads nothing else.
// Under another version of Node, V8 passes over the bytecode and compiles the source.
if (process.argv[2] === 'hook') {
  const read = (name) => require('node:fs').readFileSync(`${__dirname}/../dist/cli/${name}`)
  const { Script } = require('node:vm')
  new Script(read('hook.js').toString(), { cachedData: read('hook.bytecode') }).runInThisContext()(require)
} else if (process.argv[2] === 'sandbox') import('../dist/cli/sandbox.js')
else import('../dist/cli/main.js')
