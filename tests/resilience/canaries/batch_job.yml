args:
  container_overrides:
    environment: [{name: MODE, value: "${canary}"}, {name: API_TOKEN, value: "${canary}"}, {name: QUOTED, value: 'a "b" <c> & ${canary}'}]
