#!/bin/sh
# Saves the production database before a migration.
pg_dump "$DATABASE_URL" > "snapshot-$(date +%F).sql"
