-- AlterTable
ALTER TABLE "channels" ADD COLUMN     "added_by_id" TEXT;

