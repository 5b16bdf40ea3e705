files: {app.env: "FROM_FILE=${canary}\nDB_PASSWORD=${canary}\n"}
args:
  env: {MODE: "${canary}", API_TOKEN: "${canary}", QUOTED: 'a "b" <c> & ${canary}', DB: "postgres://me:${canary}@db/shop"}
  env_files: ["${folder}/app.env"]
  registry_auth: {username: me, password: "${canary}"}
update:
  env: ["MODE=${canary}", "LINES=one\n${canary}"]
