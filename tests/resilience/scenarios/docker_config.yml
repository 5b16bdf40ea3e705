create: {name: key, data: settings}
update: {data: settings-2}
delete: {name: key, state: absent}
state:
  - [GET, /configs, "[].Spec.[Name, Labels]"]
variants:
  data: [settings-2, settings-3]
  labels: [{}, {a: b}, {a: c}]
configure:
  - docker_config: {name: key, data: settings, labels: {team: shop}, template_driver: golang}
  - docker_config: {name: versioned, data: settings, labels: {team: shop}, template_driver: golang, rolling_versions: true}
named:
  - {name: key, data: settings}
  - {name: versioned, data: settings, rolling_versions: true}
