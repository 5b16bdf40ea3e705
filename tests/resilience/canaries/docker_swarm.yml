args: {join_token: "${canary}"}
