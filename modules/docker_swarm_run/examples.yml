- name: Dump the database into its backup volume
  longshore.containers.docker_swarm_run:
    like_service: shop_db
    command: [sh, -c, 'PGPASSWORD=$(cat /run/secrets/db_password) pg_dump -h db -U shop -f /backup/shop.sql']
    wait_timeout: 3600

- name: Ask the next release which migrations it would run
  longshore.containers.docker_swarm_run:
    like_service: shop_web
    image: registry.example.com/shop:1.5
    command: ./manage.py showmigrations
    env:
      LOG_LEVEL: warning
  register: migrations
  changed_when: false
