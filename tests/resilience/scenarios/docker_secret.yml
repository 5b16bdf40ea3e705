create: {name: key, data: $canary}
update: {data: $canary-2}
delete: {name: key, state: absent}
state:
  - [GET, /secrets, "[].Spec.[Name, Labels]"]
variants:
  data: [$canary-2, $canary-3]
  labels: [{}, {a: b}, {a: c}]
