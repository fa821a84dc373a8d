# See docs/deployment.md. The variables come from deploy/.env.
name: wenbai

x-wenbai: &wenbai
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://wenbai:${POSTGRES_PASSWORD:?}@database/wenbai
    CELERY_BROKER_URL: redis://broker/0
    NBSITE_SECRET_KEY: ${NBSITE_SECRET_KEY:?}
    NBSITE_URL: ${NBSITE_URL:?}
    # The port is published only to this machine, where the proxy runs.
    NBSITE_TRUSTED_PROXY: "*"
  depends_on:
    migrate: { condition: service_completed_successfully }
    broker: { condition: service_started }

services:
  web:
    <<: *wenbai
    command: [serve, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
  worker:
    <<: *wenbai
    command: [worker]
    deploy: { replicas: 2 }
  migrate:
    <<: *wenbai
    command: [migrate]
    restart: "no"
    depends_on:
      database: { condition: service_healthy }
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: wenbai
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=wenbai]
      interval: 2s
      retries: 30
  broker:
    image: redis:7
    restart: unless-stopped

volumes:
  database:
