services:
  web:
    image: 127.0.0.1:5000/app
    command: sleep 1d
    stop_grace_period: 0s
