-- AlterTable
ALTER TABLE "audit_events" ADD COLUMN     "actor_id" TEXT;

-- CreateIndex
CREATE INDEX "audit_events_actor_id_at_id_idx" ON "audit_events"("actor_id", "at", "id") WHERE (actor_id IS NOT NULL);

CREATE TRIGGER actor_kept BEFORE UPDATE OF actor_id ON audit_events EXECUTE FUNCTION refuse_rewrite();
