# Untested: this file has not been run.
# First `docker compose run --rm brolly init`, then `docker compose up -d`.
services:
  brolly:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    volumes: [home:/data]
    # Docker's defaults keep the sandbox from starting, so each command needs the owner's
    # approval. These let it start, and weaken the container's own walls:
    # security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

volumes:
  home:
