-- AlterTable
ALTER TABLE "team" ADD COLUMN     "search_masked" BOOLEAN NOT NULL DEFAULT true;

-- AlterTable
ALTER TABLE "people" ADD COLUMN     "unconfirmed" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "tokens" ADD COLUMN     "expires_at" TIMESTAMPTZ(3),
ADD COLUMN     "unconfirmed" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "agents" ADD COLUMN     "unconfirmed" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "channels" ADD COLUMN     "credential_id" TEXT,
ADD COLUMN     "unconfirmed" BOOLEAN NOT NULL DEFAULT false;

-- SQL cannot mask, so the next start does it.
UPDATE "team" SET "search_masked" = false WHERE EXISTS (SELECT 1 FROM "requests");
