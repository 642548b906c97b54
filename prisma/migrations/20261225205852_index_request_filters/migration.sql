-- CreateIndex
CREATE INDEX "requests_dimension_id_idx" ON "requests"("dimension", "id");

-- CreateIndex
CREATE INDEX "requests_urgency_id_idx" ON "requests"("urgency", "id");

