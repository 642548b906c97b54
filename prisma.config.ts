import { defineConfig } from 'prisma/config'

// Only authoring and the drift check use the Prisma CLI; Beckon applies migrations itself at start.
export default defineConfig({
  schema: 'prisma/schema.prisma',
  migrations: { path: 'prisma/migrations' },
  datasource: { url: 'postgres://127.0.0.1/unused', shadowDatabaseUrl: process.env.SHADOW_DATABASE_URL },
})
