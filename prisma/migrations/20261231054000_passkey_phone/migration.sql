ALTER TABLE "passkeys" ADD COLUMN "phone_id" TEXT;
