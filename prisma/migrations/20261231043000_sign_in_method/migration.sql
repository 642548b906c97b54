CREATE TYPE "sign_in_method" AS ENUM ('password', 'passkey', 'oidc', 'pairing');

ALTER TABLE "sign_ins" ADD COLUMN "method" "sign_in_method" NOT NULL DEFAULT 'password';
