services:
  web:
    image: ${IMAGE}
    command: httpd -f -h /tmp
    stop_grace_period: 1s
    ports: ["8080:80"]
    deploy:
      replicas: 2
