# Beckon on a Postgres server. First: echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
services:
  beckon:
    build: .
    restart: unless-stopped
    # Loopback only. To serve a team, put a TLS proxy in front and set BECKON_PUBLIC_URL.
    ports:
      - 127.0.0.1:4680:4680
    environment:
      DATABASE_URL: postgres://beckon:${POSTGRES_PASSWORD:?Set it in .env, with letters and digits only.}@postgres/beckon
      BECKON_PUBLIC_URL: ${BECKON_PUBLIC_URL:-http://127.0.0.1:4680}
      BECKON_METRICS_TOKEN: ${BECKON_METRICS_TOKEN:-}
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: beckon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env, with letters and digits only.}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image's first, temporary server does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, beckon]
      interval: 3s
      retries: 20

volumes:
  postgres:
