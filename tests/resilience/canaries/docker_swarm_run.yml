args:
  env: {MODE: "${canary}", API_TOKEN: "${canary}", DB: "postgres://me:${canary}@db/shop"}
  registry_auth: {username: me, password: "${canary}"}
