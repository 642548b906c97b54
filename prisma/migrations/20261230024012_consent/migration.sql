-- AlterTable
ALTER TABLE "agents" ADD COLUMN     "unseen_rise" TEXT;

-- AlterTable
ALTER TABLE "sessions" ADD COLUMN     "level" "agent_level",
ADD COLUMN     "pinned" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "rate_tightened_at" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "calls" ADD COLUMN     "pushes" TEXT;

-- AlterTable
ALTER TABLE "grants" ADD COLUMN     "push_digest" TEXT,
ADD COLUMN     "remotes" JSONB;

