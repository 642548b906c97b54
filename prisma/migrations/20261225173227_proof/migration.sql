-- DropIndex
DROP INDEX "audit_events_agent_id_id_idx";

-- AlterTable
ALTER TABLE "audit_events" ADD COLUMN     "grant_id" TEXT;

-- CreateTable
CREATE TABLE "audit_scopes" (
    "term" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "event_id" TEXT NOT NULL,

    CONSTRAINT "audit_scopes_pkey" PRIMARY KEY ("term","at","event_id")
);

-- CreateTable
CREATE TABLE "audit_checkpoints" (
    "seq" BIGINT NOT NULL,
    "hash" TEXT NOT NULL,
    "jws" TEXT NOT NULL,

    CONSTRAINT "audit_checkpoints_pkey" PRIMARY KEY ("seq")
);

-- CreateTable
CREATE TABLE "signing_keys" (
    "generation" INTEGER NOT NULL,
    "kid" TEXT NOT NULL,
    "public_key" TEXT NOT NULL,
    "private_key" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "signing_keys_pkey" PRIMARY KEY ("generation")
);

-- CreateIndex
CREATE UNIQUE INDEX "signing_keys_kid_key" ON "signing_keys"("kid");

-- CreateIndex
CREATE INDEX "grant_uses_grant_id_at_call_row_id_idx" ON "grant_uses"("grant_id", "at", "call_row_id");

-- CreateIndex
CREATE INDEX "receipts_person_id_id_idx" ON "receipts"("person_id", "id");

-- CreateIndex
CREATE INDEX "receipts_request_id_idx" ON "receipts"("request_id");

-- CreateIndex
CREATE INDEX "audit_events_at_id_idx" ON "audit_events"("at", "id");

-- CreateIndex
CREATE INDEX "audit_events_type_at_id_idx" ON "audit_events"("type", "at", "id");

-- CreateIndex
CREATE INDEX "audit_events_agent_id_at_id_idx" ON "audit_events"("agent_id", "at", "id");

-- CreateIndex
CREATE INDEX "audit_events_agent_id_type_at_id_idx" ON "audit_events"("agent_id", "type", "at", "id");

-- CreateIndex
CREATE INDEX "audit_events_person_id_at_id_idx" ON "audit_events"("person_id", "at", "id") WHERE (person_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "audit_events_session_at_id_idx" ON "audit_events"("session", "at", "id") WHERE (session IS NOT NULL);

-- CreateIndex
CREATE INDEX "audit_events_decision_at_id_idx" ON "audit_events"("decision", "at", "id") WHERE (decision IS NOT NULL);

-- CreateIndex
CREATE INDEX "audit_events_request_id_at_id_idx" ON "audit_events"("request_id", "at", "id") WHERE (request_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "audit_events_grant_id_at_id_idx" ON "audit_events"("grant_id", "at", "id") WHERE (grant_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "audit_events_unsealed_idx" ON "audit_events"("at", "id") WHERE ("seq" IS NULL);

-- The record only grows. Inserts are free, so that a backup can be loaded, and so is emptying an empty table.
CREATE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  has_rows boolean := true;
BEGIN
  IF TG_OP = 'TRUNCATE' THEN
    EXECUTE format('SELECT EXISTS (SELECT FROM %I.%I)', TG_TABLE_SCHEMA, TG_TABLE_NAME) INTO has_rows;
  END IF;
  IF has_rows THEN
    RAISE EXCEPTION '% is append-only: % is refused.', TG_TABLE_NAME, TG_OP;
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE OR
  UPDATE OF id, at, type, agent_id, person_id, session, request_id, grant_id, scopes, decision, body
  ON audit_events EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER sealed_once BEFORE UPDATE ON audit_events
  FOR EACH ROW WHEN (OLD.seq IS NOT NULL) EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_scopes EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_checkpoints EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON receipts EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE OR UPDATE OF generation, kid, public_key, created_at
  ON signing_keys EXECUTE FUNCTION refuse_rewrite();
