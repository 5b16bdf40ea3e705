create:
  name: shop
  rotate: true
  prune: true
  keep_replicas: true
  registry_auth: {username: me, password: monday-token}
  compose:
    - services: &services
        web: {image: "127.0.0.1:5000/app:1", deploy: {replicas: 0}, secrets: [token]}
      secrets: {token: {content: first-content}}
      configs: {unused: {content: one}}
update:
  registry_auth: {username: me, password: tuesday-token}
  compose:
    - services: *services
      secrets: {token: {content: second-content}}
      configs: {unused: {content: two}}
delete: {name: shop, state: absent}
state:
  - [GET, /services, "[].Spec.[Name, TaskTemplate.ContainerSpec.Secrets[].SecretName]"]
  - [GET, /secrets, "sort([].Spec.Name)"]
  - [GET, /configs, "sort([].Spec.Name)"]
