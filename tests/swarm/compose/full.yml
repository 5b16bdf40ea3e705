version: "3.9"

x-common: &common
  image: 127.0.0.1:5000/app:${RELEASE:-1}
  command: [sleep, 1d]
  stop_grace_period: 0s

services:
  web:
    <<: *common
    hostname: "web-{{.Task.Slot}}"
    user: operator
    working_dir: /tmp
    read_only: true
    tty: true
    stdin_open: true
    stop_signal: SIGINT
    env_file: app.env
    environment:
      OVERRIDDEN: compose
      NUMBER: 8080
      GREETING: ${GREETING}
      DOLLAR: $$HOME
      UNSET:
    labels: [tier=front, bare]
    dns: [10.0.0.2, 10.0.0.1]
    dns_search: example.test
    extra_hosts: ["b.test:10.0.0.9", "a.test:10.0.0.8"]
    cap_add: [NET_ADMIN]
    cap_drop: [mknod]
    sysctls: {net.core.somaxconn: 512}
    ulimits:
      nofile: {soft: 512, hard: 1024}
      nproc: 300
    healthcheck: {test: "true", interval: 200ms, timeout: 5s, retries: 2, start_period: 1s}
    logging:
      driver: json-file
      options: {max-size: 1m}
    ports:
      - 8080:80
      - 5353-5354:53-54/udp
      - {target: 443, published: 8443, mode: host}
    networks:
      front:
        aliases: [www, site]
      back:
    volumes:
      - data:/data
      - ./site.conf:/site.conf:ro
      - {type: tmpfs, target: /scratch, tmpfs: {size: 1048576}}
      - {type: volume, source: cache, target: /cache, volume: {nocopy: true}}
    secrets:
      - {source: token, target: copy, uid: "11", mode: 0400}
    configs:
      - {source: site, target: /etc/site.conf}
    deploy:
      labels: {owner: shop}
      resources:
        limits: {cpus: "0.5", memory: 64M, pids: 50}
        reservations: {cpus: "0.01", memory: 8M}
      restart_policy: {condition: on-failure, delay: 1s, max_attempts: 3, window: 1m}
      update_config: {parallelism: 2, delay: 1s, order: stop-first, failure_action: rollback, max_failure_ratio: 0.3}
      rollback_config: {parallelism: 0}
      placement:
        constraints: [node.role == manager, node.platform.os != windows]
        preferences: [{spread: node.labels.zone}]
        max_replicas_per_node: 2

  agent:
    <<: *common
    entrypoint: /bin/busybox
    restart: on-failure:2
    healthcheck: {disable: true}
    networks: [back]
    deploy: {mode: global, endpoint_mode: dnsrr}

  idle:
    <<: *common
    init: true
    deploy: {replicas: 0}

networks:
  front:
    attachable: true
    labels: {zone: dmz}
    ipam:
      config: [{subnet: 10.77.0.0/24}]
  back:
    name: backbone
    internal: true
    driver_opts: {com.docker.network.driver.mtu: 1400}
  unused:

volumes:
  data:
    labels: {backup: daily}
  cache:
    name: shared-cache
    driver: local

secrets:
  token:
    file: token.txt

configs:
  site:
    file: ./site.conf
    labels: {kind: nginx}
