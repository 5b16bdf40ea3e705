files: {key.b64: "${canary_base64}\n"}
args: {data: "first line\n${canary}\n"}
update: {data: null, data_src: "${folder}/key.b64", data_is_b64: true}
