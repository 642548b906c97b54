ALTER TABLE "team" ADD COLUMN "caps" JSONB NOT NULL DEFAULT '{}',
ADD COLUMN "new_agent_policy" JSONB NOT NULL DEFAULT '{}',
ADD COLUMN "passwords_off_for" TEXT;

ALTER TABLE "tool_rules" ADD COLUMN "position" INTEGER;

ALTER TABLE "calls" ADD COLUMN "facts" TEXT;
