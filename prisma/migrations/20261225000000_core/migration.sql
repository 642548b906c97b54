CREATE EXTENSION IF NOT EXISTS pg_trgm;

-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateTable
CREATE TABLE "team" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "paused_by_admin" BOOLEAN NOT NULL DEFAULT false,
    "two_person_scopes" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "trusted_servers" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "escalate_after_seconds" INTEGER NOT NULL DEFAULT 900,

    CONSTRAINT "team_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tool_rules" (
    "id" TEXT NOT NULL,
    "team_id" INTEGER NOT NULL DEFAULT 1,
    "tool" TEXT NOT NULL,
    "required_authority" TEXT[],
    "risk_level" TEXT,
    "forbid" BOOLEAN NOT NULL,
    "approvals" INTEGER NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "tool_rules_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "people" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "email_verified" BOOLEAN NOT NULL DEFAULT false,
    "image" TEXT,
    "role" TEXT NOT NULL DEFAULT 'member',
    "active" BOOLEAN NOT NULL DEFAULT true,
    "capabilities" JSONB NOT NULL DEFAULT '[]',
    "information" JSONB NOT NULL DEFAULT '[]',
    "authority" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "away_until" TIMESTAMPTZ(3),
    "stand_in_id" TEXT,
    "stand_in_scopes" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "people_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tokens" (
    "id" TEXT NOT NULL,
    "person_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "tokens_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "agents" (
    "id" TEXT NOT NULL,
    "team_id" INTEGER NOT NULL DEFAULT 1,
    "name" TEXT NOT NULL,
    "owner_id" TEXT NOT NULL,
    "key_hash" TEXT,
    "key_hint" TEXT,
    "level" TEXT NOT NULL,
    "max_level" TEXT NOT NULL,
    "pinned" BOOLEAN NOT NULL,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "policy" JSONB NOT NULL,
    "admin_level" TEXT,
    "admin_max_level" TEXT,
    "admin_paused" BOOLEAN NOT NULL DEFAULT false,
    "epoch" INTEGER NOT NULL DEFAULT 0,
    "rate_tightened_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "agents_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "sessions" (
    "id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "root" TEXT,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "last_seen_at" TIMESTAMPTZ(3) NOT NULL,
    "ended_at" TIMESTAMPTZ(3),
    "epoch" INTEGER NOT NULL,
    "successes" INTEGER NOT NULL DEFAULT 0,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "recent_errors" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "recent_calls" JSONB NOT NULL DEFAULT '[]',
    "unreviewed_steps" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "requests" (
    "id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "session_id" TEXT,
    "session_name" TEXT,
    "task_id" TEXT,
    "kind" TEXT NOT NULL,
    "dimension" TEXT NOT NULL,
    "urgency" INTEGER NOT NULL,
    "body" TEXT NOT NULL,
    "body_digest" TEXT NOT NULL,
    "idempotency_key" TEXT,
    "search_text" TEXT NOT NULL,
    "scopes" TEXT[],
    "risk" TEXT,
    "action_digest" TEXT,
    "findings" TEXT NOT NULL,
    "approve_on_timeout" BOOLEAN NOT NULL DEFAULT false,
    "approvals_required" INTEGER NOT NULL DEFAULT 1,
    "approvals" TEXT NOT NULL DEFAULT '[]',
    "assignee_ids" TEXT[],
    "route_reason" TEXT NOT NULL,
    "routed_at" TIMESTAMPTZ(3) NOT NULL,
    "status" TEXT NOT NULL,
    "result" TEXT,
    "decision_digest" TEXT,
    "settled_by_id" TEXT,
    "settled_by_name" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "settled_at" TIMESTAMPTZ(3),

    CONSTRAINT "requests_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "snoozes" (
    "request_id" TEXT NOT NULL,
    "person_id" TEXT NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "snoozes_pkey" PRIMARY KEY ("request_id","person_id")
);

-- CreateTable
CREATE TABLE "calls" (
    "id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "call_id" TEXT NOT NULL,
    "session_id" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "action_digest" TEXT NOT NULL,
    "declared" TEXT NOT NULL,
    "scopes" TEXT[],
    "risk" TEXT NOT NULL,
    "decision" TEXT NOT NULL,
    "rule" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "edited_args" TEXT,
    "comment" TEXT,
    "request_id" TEXT,
    "collected" BOOLEAN NOT NULL DEFAULT false,
    "outcome" TEXT,
    "error" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "calls_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "task_outcomes" (
    "agent_id" TEXT NOT NULL,
    "task_id" TEXT NOT NULL,
    "ok" BOOLEAN NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "task_outcomes_pkey" PRIMARY KEY ("agent_id","task_id")
);

-- CreateTable
CREATE TABLE "grants" (
    "id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "session_id" TEXT,
    "request_id" TEXT,
    "receipt_id" TEXT,
    "signers" JSONB NOT NULL,
    "scopes" TEXT[],
    "lasts" TEXT NOT NULL,
    "action_digest" TEXT,
    "action_admitted" BOOLEAN NOT NULL DEFAULT false,
    "max_uses" INTEGER,
    "use_count" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "ended_at" TIMESTAMPTZ(3),
    "end_reason" TEXT,

    CONSTRAINT "grants_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "grant_uses" (
    "grant_id" TEXT NOT NULL,
    "call_row_id" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "grant_uses_pkey" PRIMARY KEY ("grant_id","call_row_id")
);

-- CreateTable
CREATE TABLE "receipts" (
    "id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "person_id" TEXT NOT NULL,
    "request_id" TEXT,
    "grant_id" TEXT,
    "jws" TEXT NOT NULL,
    "shown" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "receipts_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "memories" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "question" TEXT,
    "match_key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "author_id" TEXT NOT NULL,
    "hits" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3),

    CONSTRAINT "memories_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "audit_events" (
    "id" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "type" TEXT NOT NULL,
    "agent_id" TEXT,
    "person_id" TEXT,
    "session" TEXT,
    "request_id" TEXT,
    "scopes" TEXT[],
    "decision" TEXT,
    "body" TEXT NOT NULL,
    "seq" BIGINT,
    "hash" TEXT,

    CONSTRAINT "audit_events_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "people_email_key" ON "people"("email");

-- CreateIndex
CREATE UNIQUE INDEX "tokens_hash_key" ON "tokens"("hash");

-- CreateIndex
CREATE INDEX "tokens_person_id_idx" ON "tokens"("person_id");

-- CreateIndex
CREATE UNIQUE INDEX "agents_key_hash_key" ON "agents"("key_hash");

-- CreateIndex
CREATE INDEX "sessions_agent_id_id_idx" ON "sessions"("agent_id", "id");

-- CreateIndex
CREATE UNIQUE INDEX "sessions_agent_id_name_key" ON "sessions"("agent_id", "name") WHERE ("ended_at" IS NULL);

-- CreateIndex
CREATE INDEX "requests_agent_id_id_idx" ON "requests"("agent_id", "id");

-- CreateIndex
CREATE INDEX "requests_status_id_idx" ON "requests"("status", "id");

-- CreateIndex
CREATE INDEX "requests_session_name_id_idx" ON "requests"("session_name", "id") WHERE (session_name IS NOT NULL);

-- CreateIndex
CREATE INDEX "requests_agent_id_task_id_idx" ON "requests"("agent_id", "task_id") WHERE (task_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "requests_agent_id_body_digest_idx" ON "requests"("agent_id", "body_digest") WHERE ("settled_at" IS NULL);

-- CreateIndex
CREATE INDEX "requests_expires_at_idx" ON "requests"("expires_at") WHERE ("settled_at" IS NULL);

-- CreateIndex
CREATE INDEX "requests_urgency_expires_at_id_idx" ON "requests"("urgency", "expires_at", "id") WHERE ("settled_at" IS NULL);

-- CreateIndex
CREATE INDEX "requests_search_text_idx" ON "requests" USING GIN ("search_text" gin_trgm_ops);

-- CreateIndex
CREATE UNIQUE INDEX "requests_agent_id_idempotency_key_key" ON "requests"("agent_id", "idempotency_key") WHERE (idempotency_key IS NOT NULL);

-- CreateIndex
CREATE INDEX "snoozes_person_id_until_idx" ON "snoozes"("person_id", "until");

-- CreateIndex
CREATE INDEX "calls_session_id_action_digest_idx" ON "calls"("session_id", "action_digest") WHERE ("decision" = 'pending');

-- CreateIndex
CREATE INDEX "calls_request_id_idx" ON "calls"("request_id") WHERE (request_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "calls_session_id_idx" ON "calls"("session_id") WHERE ("collected" = true);

-- CreateIndex
CREATE INDEX "calls_created_at_idx" ON "calls"("created_at");

-- CreateIndex
CREATE UNIQUE INDEX "calls_agent_id_call_id_key" ON "calls"("agent_id", "call_id");

-- CreateIndex
CREATE INDEX "grants_agent_id_id_idx" ON "grants"("agent_id", "id");

-- CreateIndex
CREATE INDEX "grants_agent_id_expires_at_idx" ON "grants"("agent_id", "expires_at") WHERE ("ended_at" IS NULL);

-- CreateIndex
CREATE INDEX "grants_request_id_idx" ON "grants"("request_id");

-- CreateIndex
CREATE INDEX "grant_uses_call_row_id_idx" ON "grant_uses"("call_row_id");

-- CreateIndex
CREATE INDEX "receipts_agent_id_id_idx" ON "receipts"("agent_id", "id");

-- CreateIndex
CREATE UNIQUE INDEX "memories_match_key_key" ON "memories"("match_key");

-- CreateIndex
CREATE UNIQUE INDEX "audit_events_seq_key" ON "audit_events"("seq");

-- CreateIndex
CREATE INDEX "audit_events_agent_id_id_idx" ON "audit_events"("agent_id", "id");

-- AddForeignKey
ALTER TABLE "tool_rules" ADD CONSTRAINT "tool_rules_team_id_fkey" FOREIGN KEY ("team_id") REFERENCES "team"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tokens" ADD CONSTRAINT "tokens_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "people"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agents" ADD CONSTRAINT "agents_team_id_fkey" FOREIGN KEY ("team_id") REFERENCES "team"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agents" ADD CONSTRAINT "agents_owner_id_fkey" FOREIGN KEY ("owner_id") REFERENCES "people"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_agent_id_fkey" FOREIGN KEY ("agent_id") REFERENCES "agents"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "requests" ADD CONSTRAINT "requests_agent_id_fkey" FOREIGN KEY ("agent_id") REFERENCES "agents"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "requests" ADD CONSTRAINT "requests_session_id_fkey" FOREIGN KEY ("session_id") REFERENCES "sessions"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "snoozes" ADD CONSTRAINT "snoozes_request_id_fkey" FOREIGN KEY ("request_id") REFERENCES "requests"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "calls" ADD CONSTRAINT "calls_agent_id_fkey" FOREIGN KEY ("agent_id") REFERENCES "agents"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "calls" ADD CONSTRAINT "calls_session_id_fkey" FOREIGN KEY ("session_id") REFERENCES "sessions"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "calls" ADD CONSTRAINT "calls_request_id_fkey" FOREIGN KEY ("request_id") REFERENCES "requests"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "grants" ADD CONSTRAINT "grants_agent_id_fkey" FOREIGN KEY ("agent_id") REFERENCES "agents"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "grants" ADD CONSTRAINT "grants_session_id_fkey" FOREIGN KEY ("session_id") REFERENCES "sessions"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "grants" ADD CONSTRAINT "grants_request_id_fkey" FOREIGN KEY ("request_id") REFERENCES "requests"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "grant_uses" ADD CONSTRAINT "grant_uses_grant_id_fkey" FOREIGN KEY ("grant_id") REFERENCES "grants"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "grant_uses" ADD CONSTRAINT "grant_uses_call_row_id_fkey" FOREIGN KEY ("call_row_id") REFERENCES "calls"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "memories" ADD CONSTRAINT "memories_author_id_fkey" FOREIGN KEY ("author_id") REFERENCES "people"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

INSERT INTO "team" DEFAULT VALUES;
