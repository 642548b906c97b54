-- One ALTER TABLE for each table, so that it is rewritten once.

CREATE TYPE "person_role" AS ENUM ('admin', 'member', 'auditor');
CREATE TYPE "link_kind" AS ENUM ('setup', 'invitation', 'reset');
CREATE TYPE "agent_level" AS ENUM ('manual', 'semi_auto', 'summary', 'auto');
CREATE TYPE "risk_level" AS ENUM ('none', 'low', 'medium', 'high');
CREATE TYPE "request_kind" AS ENUM ('question', 'consent', 'call', 'confirmation', 'summary', 'restore');
CREATE TYPE "request_dimension" AS ENUM ('capabilities', 'information', 'authority');
CREATE TYPE "route_reason" AS ENUM ('named', 'topic', 'owner', 'authority', 'nobody_qualified', 'stand_in', 'handed_over', 'escalated');
CREATE TYPE "request_status" AS ENUM ('pending', 'answered', 'approved', 'denied', 'expired', 'cancelled');
CREATE TYPE "call_decision" AS ENUM ('allow', 'deny', 'pending');
CREATE TYPE "call_outcome" AS ENUM ('ok', 'failed', 'interrupted');
CREATE TYPE "grant_lasts" AS ENUM ('once', 'session', 'standing');
CREATE TYPE "grant_end_reason" AS ENUM ('revoked', 'session_ended', 'authority_lost');
CREATE TYPE "memory_kind" AS ENUM ('fact', 'preference', 'constraint');
CREATE TYPE "channel_kind" AS ENUM ('slack', 'email', 'ntfy', 'webhook', 'push');
CREATE TYPE "delivery_status" AS ENUM ('pending', 'sent', 'skipped', 'failed');

-- Their conditions compare with text.
DROP INDEX "requests_approved_calls_idx", "requests_refused_idx", "calls_session_id_action_digest_idx";

ALTER TABLE "tool_rules"
  ALTER "risk_level" TYPE "risk_level" USING "risk_level"::"risk_level";

ALTER TABLE "people"
  ALTER "role" DROP DEFAULT,
  ALTER "role" TYPE "person_role" USING "role"::"person_role",
  ALTER "role" SET DEFAULT 'member';

ALTER TABLE "links"
  ALTER "kind" TYPE "link_kind" USING "kind"::"link_kind",
  ALTER "role" TYPE "person_role" USING "role"::"person_role";

ALTER TABLE "agents"
  ALTER "level" TYPE "agent_level" USING "level"::"agent_level",
  ALTER "max_level" TYPE "agent_level" USING "max_level"::"agent_level",
  ALTER "admin_level" TYPE "agent_level" USING "admin_level"::"agent_level",
  ALTER "admin_max_level" TYPE "agent_level" USING "admin_max_level"::"agent_level";

ALTER TABLE "requests"
  ALTER "kind" TYPE "request_kind" USING "kind"::"request_kind",
  ALTER "dimension" TYPE "request_dimension" USING "dimension"::"request_dimension",
  ALTER "risk" TYPE "risk_level" USING "risk"::"risk_level",
  ALTER "route_reason" TYPE "route_reason" USING "route_reason"::"route_reason",
  ALTER "status" TYPE "request_status" USING "status"::"request_status";

ALTER TABLE "calls"
  ALTER "risk" TYPE "risk_level" USING "risk"::"risk_level",
  ALTER "decision" TYPE "call_decision" USING "decision"::"call_decision",
  ALTER "outcome" TYPE "call_outcome" USING "outcome"::"call_outcome";

ALTER TABLE "grants"
  ALTER "lasts" TYPE "grant_lasts" USING "lasts"::"grant_lasts",
  ALTER "end_reason" TYPE "grant_end_reason" USING "end_reason"::"grant_end_reason";

ALTER TABLE "memories"
  ALTER "kind" TYPE "memory_kind" USING "kind"::"memory_kind";

ALTER TABLE "channels"
  ALTER "kind" TYPE "channel_kind" USING "kind"::"channel_kind";

ALTER TABLE "deliveries"
  ALTER "status" DROP DEFAULT,
  ALTER "status" TYPE "delivery_status" USING "status"::"delivery_status",
  ALTER "status" SET DEFAULT 'pending';

CREATE INDEX "requests_approved_calls_idx" ON "requests"("agent_id", "created_at") WHERE (kind = 'call' AND status = 'approved');
CREATE INDEX "requests_refused_idx" ON "requests"("created_at", "agent_id") WHERE (status = 'denied' OR (status = 'approved' AND result LIKE '%"edited":true%'));
CREATE INDEX "calls_session_id_action_digest_idx" ON "calls"("session_id", "action_digest") WHERE (request_id IS NOT NULL);

-- A column that changes its type loses its statistics.
ANALYZE "tool_rules", "people", "links", "agents", "requests", "calls", "grants", "memories", "channels", "deliveries";
