services:
  joined:
    image: 127.0.0.1:5000/app:1
    command: sleep 1d
    stop_grace_period: 0s
    networks: [outer]
    secrets: [key]
    volumes: ["store:/store"]
  on-host:
    image: 127.0.0.1:5000/app:1
    command: sleep 1d
    stop_grace_period: 0s
    networks: [host]
networks:
  outer: {external: true}
  host: {external: true}
secrets:
  key: {external: true, name: outer-key}
volumes:
  store: {external: true}
