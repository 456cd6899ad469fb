-- How often a job has been set aside, because it failed while other requests succeeded.
ALTER TABLE outbox_jobs ADD COLUMN failure_count INTEGER NOT NULL DEFAULT 0;
