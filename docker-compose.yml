# PostgreSQL with pgvector, for use in place of the embedded server; see docs/server.md.
services:
  database:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_PASSWORD: ${GLOSSBASE_ADMIN_PASSWORD:?set GLOSSBASE_ADMIN_PASSWORD, for the superuser}
      GLOSSBASE_PASSWORD: ${GLOSSBASE_PASSWORD:?set GLOSSBASE_PASSWORD, for the role glossbase}
    command: postgres -c shared_buffers=1GB -c max_wal_size=2GB -c max_locks_per_transaction=1024
    shm_size: 1gb
    ports:
      - "127.0.0.1:${GLOSSBASE_PORT:-5432}:5432"
    volumes:
      - data:/var/lib/postgresql
    configs:
      - source: setup
        target: /docker-entrypoint-initdb.d/glossbase.sql
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username glossbase
      interval: 5s

configs:
  setup:
    content: |
      \getenv password GLOSSBASE_PASSWORD
      CREATE ROLE glossbase LOGIN PASSWORD :'password';
      CREATE DATABASE glossbase OWNER glossbase;
      \connect glossbase
      CREATE EXTENSION vector;

volumes:
  data:
