args:
  environment: [{name: MODE, value: "${canary}"}, {name: API_TOKEN, value: "${canary}"}, {name: QUOTED, value: 'a "b" <c> & ${canary}'}]
  log_configuration: {logDriver: splunk, options: {splunk-token: "${canary}"}}
