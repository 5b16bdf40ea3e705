create:
  name: shop
  env_files: [/dev/null]
  variables: {TAG: "1"}
  compose:
    - services:
        web: {image: "127.0.0.1:5000/app:${TAG:-1}", scale: 0}
        debug: {image: "127.0.0.1:5000/app:1", scale: 0, profiles: [debug]}
update: {variables: {TAG: "2"}, profiles: [debug]}
state:
  - [GET, /services, "sort_by([].Spec, &Name)[].[Name, Labels]"]
