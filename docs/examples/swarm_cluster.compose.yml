services:
  web:
    image: busybox:1.37
    command: [sh, -c, "hostname >/tmp/index.html && exec httpd -f -p 8080 -h /tmp"]
    ports: ["8080:8080"]
    stop_grace_period: 1s
    deploy:
      replicas: 3
