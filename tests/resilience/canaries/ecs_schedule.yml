args:
  overrides:
    containerOverrides:
      - name: web
        environment: [{name: MODE, value: "${canary}"}, {name: API_TOKEN, value: "${canary}"}, {name: QUOTED, value: 'a "b" <c> & ${canary}'}]
update:
  variables: {web: {DB_PASSWORD: "${canary}"}}
