# A server on PostgreSQL. docs/guides/production.md has the command that writes its three secrets to .env.
name: stepwell

services:
  server:
    build: .
    environment:
      STEPWELL_DB: postgresql://stepwell@postgres/stepwell
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env, from openssl rand -hex 32}
      STEPWELL_ADMIN_TOKEN: ${STEPWELL_ADMIN_TOKEN:?set it in .env, from openssl rand -hex 32}
      STEPWELL_MASTER_KEY: ${STEPWELL_MASTER_KEY:?set it in .env, from openssl rand -hex 32}
      STEPWELL_ALLOWED_HOSTS: server,${STEPWELL_ALLOWED_HOSTS:-}
    ports:
      - 127.0.0.1:8750:8750
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    restart: unless-stopped
    # Requests have 10 s to finish, and then steps have 25 s.
    stop_grace_period: 40s

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: stepwell
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, from openssl rand -hex 32}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # By TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=stepwell]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
