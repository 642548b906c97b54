-- AlterTable
ALTER TABLE "calls" ADD COLUMN     "withdrawn_reason" TEXT;

-- CreateIndex
CREATE INDEX "sessions_agent_id_idx" ON "sessions"("agent_id") WHERE (unreviewed_steps > 0);

-- CreateIndex
CREATE INDEX "calls_agent_id_id_idx" ON "calls"("agent_id", "id");

