import { ROUTES } from '../lib/http/routes/index.ts'
for (const {operation:o} of ROUTES) console.log(o.method,o.path,o.who.join(','))
