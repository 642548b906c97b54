-- CreateEnum
CREATE TYPE "entry_kind" AS ENUM ('prompt', 'message', 'notice', 'progress', 'plan', 'turn');

-- AlterEnum
-- This migration adds more than one value to an enum.
-- With PostgreSQL versions 11 and earlier, this is not possible
-- in a single migration. This can be worked around by creating
-- multiple migrations, each migration adding only one value to
-- the enum.


ALTER TYPE "request_kind" ADD VALUE 'plan';
ALTER TYPE "request_kind" ADD VALUE 'turn';

-- AlterTable
ALTER TABLE "sessions" ADD COLUMN     "admin_paused" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "branch" TEXT,
ADD COLUMN     "finished_at" TIMESTAMPTZ(3),
ADD COLUMN     "paused" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "resumed_at" TIMESTAMPTZ(3),
ADD COLUMN     "title" TEXT,
ADD COLUMN     "titled_at" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "requests" ADD COLUMN     "awaited_until" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "session_entries" (
    "id" TEXT NOT NULL,
    "session_id" TEXT NOT NULL,
    "kind" "entry_kind" NOT NULL,
    "text" TEXT NOT NULL,
    "request_id" TEXT,
    "idempotency_key" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "delivered_at" TIMESTAMPTZ(3),
    "receiver" TEXT,

    CONSTRAINT "session_entries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "session_changes" (
    "session_id" TEXT NOT NULL,
    "totals" JSONB NOT NULL,
    "files" JSONB NOT NULL,

    CONSTRAINT "session_changes_pkey" PRIMARY KEY ("session_id")
);

-- CreateIndex
CREATE UNIQUE INDEX "session_entries_request_id_key" ON "session_entries"("request_id");

-- CreateIndex
CREATE INDEX "session_entries_session_id_id_idx" ON "session_entries"("session_id", "id");

-- CreateIndex
CREATE INDEX "session_entries_created_at_idx" ON "session_entries"("created_at");

-- CreateIndex
CREATE INDEX "sessions_agent_id_name_id_idx" ON "sessions"("agent_id", "name", "id");

-- CreateIndex
CREATE INDEX "sessions_titled_at_idx" ON "sessions"("titled_at") WHERE (titled_at IS NOT NULL);

-- CreateIndex
CREATE INDEX "requests_session_id_id_idx" ON "requests"("session_id", "id") WHERE (session_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "calls_session_id_id_idx" ON "calls"("session_id", "id");

-- AddForeignKey
ALTER TABLE "session_entries" ADD CONSTRAINT "session_entries_session_id_fkey" FOREIGN KEY ("session_id") REFERENCES "sessions"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "session_changes" ADD CONSTRAINT "session_changes_session_id_fkey" FOREIGN KEY ("session_id") REFERENCES "sessions"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

