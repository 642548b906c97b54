ALTER TABLE "team" ADD COLUMN "retention_days" INTEGER, ADD COLUMN "erased_before" TIMESTAMPTZ(3);
ALTER TABLE "requests" ADD COLUMN "erased_at" TIMESTAMPTZ(3);
ALTER TABLE "audit_events" ADD COLUMN "text" TEXT;
ALTER TABLE "receipts" ALTER COLUMN "shown" DROP NOT NULL;

CREATE TABLE "audit_search" (
    "seq" BIGINT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "event_id" TEXT NOT NULL,
    "words" TEXT NOT NULL,
    "commits" TEXT[],
    "receipt_ids" TEXT[],

    CONSTRAINT "audit_search_pkey" PRIMARY KEY ("seq")
);
CREATE INDEX "audit_search_at_event_id_idx" ON "audit_search"("at", "event_id");
CREATE INDEX "audit_search_words_idx" ON "audit_search" USING GIN ("words" gin_trgm_ops);

-- The record still only grows, but for what an erasure takes out. Text can go, and can never be changed or put back.
DROP TRIGGER append_only ON audit_events;
DROP TRIGGER sealed_once ON audit_events;
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE OR
  UPDATE OF id, at, type, agent_id, person_id, session, request_id, grant_id, decision, body
  ON audit_events EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER sealed_once BEFORE UPDATE OF seq, hash ON audit_events
  FOR EACH ROW WHEN (OLD.seq IS NOT NULL) EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER only_erased BEFORE UPDATE OF text, scopes ON audit_events
  FOR EACH ROW WHEN (NEW.text IS NOT NULL OR OLD.text IS NULL) EXECUTE FUNCTION refuse_rewrite();

DROP TRIGGER append_only ON receipts;
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE OR
  UPDATE OF id, agent_id, person_id, request_id, grant_id, jws, created_at
  ON receipts EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER only_erased BEFORE UPDATE OF shown ON receipts
  FOR EACH ROW WHEN (NEW.shown IS NOT NULL) EXECUTE FUNCTION refuse_rewrite();

CREATE FUNCTION refuse_unless_erased() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NOT (SELECT text IS NULL AND body LIKE '%"v":2}' FROM audit_events WHERE id = OLD.event_id) THEN
    RAISE EXCEPTION '% is append-only: % is refused.', TG_TABLE_NAME, TG_OP;
  END IF;
  RETURN OLD;
END $$;

DROP TRIGGER append_only ON audit_scopes;
CREATE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON audit_scopes EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER only_erased BEFORE DELETE ON audit_scopes FOR EACH ROW EXECUTE FUNCTION refuse_unless_erased();
