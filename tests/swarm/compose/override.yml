version: "3.9"
services:
  web:
    image: 127.0.0.1:5000/app:2
    environment: [NUMBER=9090, EXTRA=1]
    ports: ["8081:81"]
    volumes: ["data:/more"]
    deploy:
      resources:
        limits: {memory: 32M}
  extra:
    image: 127.0.0.1:5000/app:2
    deploy: {replicas: 0}
