args:
  containers:
    - name: web
      image: web:1
      memory: 128
      environment: [{name: MODE, value: "${canary}"}, {name: API_TOKEN, value: "${canary}"}, {name: QUOTED, value: 'a "b" <c> & ${canary}'}]
      logConfiguration: {logDriver: splunk, options: {splunk-token: "${canary}"}}
