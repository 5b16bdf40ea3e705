files:
  app.env: "FROM_FILE=${canary}\nDB_PASSWORD=${canary}\n"
  token.txt: "${canary}\n"
  compose.yml: |
    services:
      web:
        image: 127.0.0.1:5000/app:1
        deploy: {replicas: 0}
        env_file: [app.env]
        environment: ["LISTED=${canary}"]
        secrets: [token]
    secrets:
      token: {file: token.txt, name: "token-${step}"}
args:
  registry_auth: {username: me, password: "${canary}"}
  compose:
    - ${folder}/compose.yml
    - services:
        worker: {image: "127.0.0.1:5000/app:1", deploy: {replicas: 0}, environment: {MODE: "${canary}", API_TOKEN: "${canary}"}}
