storage: ./storage
auth:
  htpasswd: { file: ./htpasswd }
uplinks: {}
packages:
  "**": { access: $all, publish: $all }
web: { gravatar: false }
log: { type: stdout, level: warn }
