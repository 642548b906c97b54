ALTER TABLE "sessions" ADD COLUMN "has_read_secret" BOOLEAN NOT NULL DEFAULT false;
