create: {name: key, data: settings}
update: {data: settings-2}
delete: {name: key, state: absent}
state:
  - [GET, /configs, "[].Spec.[Name, Labels]"]
variants:
  data: [settings-2, settings-3]
  labels: [{}, {a: b}, {a: c}]
