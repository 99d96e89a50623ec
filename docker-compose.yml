# Kafka, Redis, workers and the web service on one machine. See docs/deployment.md.
name: framelex

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # Rotates by itself.

x-framelex: &framelex
  <<: *service
  build:
    context: .
    dockerfile: deploy/Dockerfile
  init: true
  stop_grace_period: 20s
  volumes:
    - data:/var/lib/framelex
  depends_on:
    kafka: {condition: service_healthy}
    redis: {condition: service_healthy}

x-place: &place
  FRAMELEX_REDIS: redis://:${REDIS_PASSWORD:?set it in .env to the output of openssl rand -hex 24}@redis:6379
  FRAMELEX_BROKER: kafka://kafka:19092

services:
  web:
    <<: *framelex # The health check is the image's, on /readyz.
    command: [serve, --workers, "0"]
    environment:
      <<: *place
      FRAMELEX_TOKEN: ${FRAMELEX_TOKEN:?set it in .env to the output of openssl rand -hex 24}
    ports:
      - 127.0.0.1:${WEB_PORT:-8000}:8000

  worker:
    <<: *framelex
    command: [worker, --workers, "${WORKERS:-2}"]
    environment: *place
    healthcheck:
      # The command itself replaces workers that die or hang. This shows that it has its store.
      test: [CMD, framelex, status, --json]
      interval: 30s
      timeout: 20s

  redis:
    <<: *service
    image: redis:8.12
    user: redis
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD}
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --save
      - ""
      - --maxmemory # At 80% of it, framelex stops taking text.
      - ${REDIS_MEMORY:-4gb}
      - --maxmemory-policy
      - noeviction
      - --set-max-intset-entries
      - "8192"
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 10m # It loads all its data first.

  kafka:
    <<: *service
    image: apache/kafka:4.4.0
    stop_grace_period: 60s
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:${KAFKA_PORT:-9092}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # Kafka leaves durability to replicas. A lone broker has none, so it syncs every write.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    ports:
      - 127.0.0.1:${KAFKA_PORT:-9092}:9092
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      interval: 20s
      timeout: 20s
      start_period: 2m

  prometheus:
    <<: *service
    profiles: [monitoring]
    image: prom/prometheus:v3.16.0
    secrets:
      - {source: token, mode: 0444} # Prometheus does not run as root.
    ports:
      - 127.0.0.1:${PROMETHEUS_PORT:-9090}:9090
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 15s

  grafana:
    <<: *service
    profiles: [monitoring]
    image: grafana/grafana:13.3.2
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${FRAMELEX_TOKEN}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/framelex.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    ports:
      - 127.0.0.1:${GRAFANA_PORT:-3000}:3000
    volumes:
      - ./deploy/grafana/datasources.yml:/etc/grafana/provisioning/datasources/framelex.yml:ro
      - ./deploy/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/framelex.yml:ro
      - ./deploy/grafana/framelex.json:/etc/grafana/dashboards/framelex.json:ro
      - grafana:/var/lib/grafana
    depends_on: [prometheus]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 15s
      start_period: 2m

secrets:
  token:
    environment: FRAMELEX_TOKEN

volumes:
  data:
  redis:
  kafka:
  prometheus:
  grafana:
