#!/usr/bin/env node
// A hook runs before every tool call, so it has a bundle of its own and loads nothing else.
if (process.argv[2] === 'hook') require('../dist/hook.cjs')
else import('../dist/cli/main.js')
