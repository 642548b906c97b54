-- AlterTable
ALTER TABLE "channels" ADD COLUMN     "connected_until" TIMESTAMPTZ(3),
ADD COLUMN     "connection_error" TEXT,
ADD COLUMN     "workspace_id" TEXT;

-- CreateTable
CREATE TABLE "slack_links" (
    "id" TEXT NOT NULL,
    "person_id" TEXT NOT NULL,
    "workspace_id" TEXT NOT NULL,
    "user_id" TEXT NOT NULL,
    "user_name" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "slack_links_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "slack_codes" (
    "person_id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "slack_codes_pkey" PRIMARY KEY ("person_id")
);

-- CreateTable
CREATE TABLE "slack_messages" (
    "conversation" TEXT NOT NULL,
    "ts" TEXT NOT NULL,
    "channel_id" TEXT NOT NULL,
    "request_id" TEXT NOT NULL,
    "person_id" TEXT,
    "type" TEXT NOT NULL,
    "stamp" TEXT NOT NULL DEFAULT '',
    "digest" TEXT NOT NULL DEFAULT '',
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "rest_until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "slack_messages_pkey" PRIMARY KEY ("conversation","ts")
);

-- CreateIndex
CREATE UNIQUE INDEX "slack_links_workspace_id_user_id_key" ON "slack_links"("workspace_id", "user_id");

-- CreateIndex
CREATE UNIQUE INDEX "slack_links_person_id_workspace_id_key" ON "slack_links"("person_id", "workspace_id");

-- CreateIndex
CREATE UNIQUE INDEX "slack_codes_hash_key" ON "slack_codes"("hash");

-- AddForeignKey
ALTER TABLE "slack_links" ADD CONSTRAINT "slack_links_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "people"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "slack_messages" ADD CONSTRAINT "slack_messages_channel_id_fkey" FOREIGN KEY ("channel_id") REFERENCES "channels"("id") ON DELETE CASCADE ON UPDATE CASCADE;

