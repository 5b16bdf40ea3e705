setup:
  - docker_swarm_service: {name: web, image: "127.0.0.1:5000/app:1", replicas: 0, mounts: [{type: bind, source: $tally, target: /tally}]}
create:
  like_service: web
  command: [sh, -c, printf 0 >> /tally]
repeats: true
state:
  - [FILE, $tally, "@"]
variants:
  image: ["127.0.0.1:5000/app:2"]
  env: [{API_TOKEN: $canary}]
  command: ["sh -c 'echo $API_TOKEN'"]
  wait_timeout: [60]
  registry_auth: [{username: me, password: $canary}]
