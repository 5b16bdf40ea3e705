create: {name: key, data: $canary}
update: {data: $canary-2}
delete: {name: key, state: absent}
state:
  - [GET, /secrets, "[].Spec.[Name, Labels]"]
variants:
  data: [$canary-2, $canary-3]
  labels: [{}, {a: b}, {a: c}]
configure:
  - docker_secret: {name: key, data: $canary, labels: {team: shop}}
  - docker_secret: {name: versioned, data: $canary, labels: {team: shop}, rolling_versions: true}
named:
  - {name: key, data: $canary}
  - {name: versioned, data: $canary, rolling_versions: true}
