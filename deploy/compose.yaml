# WHOWROTE_API_KEYS=KEY docker compose -f deploy/compose.yaml up --build
name: whowrote

x-whowrote: &whowrote
  build: ..
  environment:
    # Without a key, the service only analyses, with the bundled models.
    WHOWROTE_API_KEYS: ${WHOWROTE_API_KEYS:-}
    WHOWROTE_REDIS_URL: redis://redis:6379/0
  volumes: ["data:/data"]
  read_only: true
  tmpfs: ["/tmp"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on: [redis]
  restart: unless-stopped

services:
  api:
    <<: *whowrote
    command: ["whowrote", "serve", "--bind", "0.0.0.0:8000", "--no-jobs"]
    # It speaks plain HTTP, so it is published to this machine alone.
    ports: ["127.0.0.1:8000:8000"]
    # Longer than WHOWROTE_DRAIN_SECONDS.
    stop_grace_period: 130s

  worker:
    <<: *whowrote
    command: ["whowrote", "worker"]
    # The image's check is for the API.
    healthcheck: {disable: true}

  # Counts can give a short text away, so Redis is neither published nor written to disk.
  # When it is full, volatile-lru drops only keys that expire, which the job queue does not.
  redis:
    image: redis:7-alpine
    command: ["redis-server", "--save", "", "--appendonly", "no", "--maxmemory", "256mb", "--maxmemory-policy", "volatile-lru"]
    user: "999"
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 15s
    restart: unless-stopped

volumes:
  data:
