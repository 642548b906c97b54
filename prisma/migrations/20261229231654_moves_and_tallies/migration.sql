-- AlterTable
ALTER TABLE "requests" ADD COLUMN     "hand_over" TEXT,
ADD COLUMN     "ignored_by_ids" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "moved_to_ids" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- AlterTable
ALTER TABLE "deliveries" ADD COLUMN     "refused" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "tallies" (
    "at" TIMESTAMPTZ(3) NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,
    "agent_id" TEXT NOT NULL,
    "counts" JSONB NOT NULL,
    "waits" DOUBLE PRECISION[],
    "open_ids" TEXT[],

    CONSTRAINT "tallies_pkey" PRIMARY KEY ("at","agent_id")
);

-- CreateIndex
CREATE INDEX "tallies_at_idx" ON "tallies"("at") WHERE (open_ids <> '{}'::text[]);

-- CreateIndex
CREATE INDEX "requests_approved_calls_idx" ON "requests"("agent_id", "created_at") WHERE ((kind = 'call'::text) AND (status = 'approved'::text));

-- CreateIndex
CREATE INDEX "requests_refused_idx" ON "requests"("created_at", "agent_id") WHERE ((status = 'denied'::text) OR ((status = 'approved'::text) AND (result ~~ '%"edited":true%'::text)));

