-- AlterTable
ALTER TABLE "sessions" ADD COLUMN     "stopped" BOOLEAN NOT NULL DEFAULT false;
