-- CreateIndex
CREATE INDEX "requests_triage_idx" ON "requests"("urgency", "expires_at", "id");

-- CreateIndex
CREATE INDEX "requests_settled_at_id_idx" ON "requests"("settled_at", "id") WHERE (settled_at IS NOT NULL);

-- CreateIndex
CREATE INDEX "requests_agent_id_settled_at_id_idx" ON "requests"("agent_id", "settled_at", "id") WHERE (settled_at IS NOT NULL);

