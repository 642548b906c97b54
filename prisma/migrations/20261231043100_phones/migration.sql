ALTER TYPE "link_kind" ADD VALUE 'pairing';

ALTER TABLE "sign_ins" ADD COLUMN "phone_name" TEXT;
