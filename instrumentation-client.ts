import { z } from 'zod'

// Runs before any schema is built. Otherwise zod tries `eval` once, which the content security policy reports.
z.config({ jitless: true })
