# playwright-go first runs the driver only to ask its version, which is not worth starting Node for.
if [ "$1" = --version ]; then
  echo "$DRIVER_VERSION"
else
  exec "$DRIVER_NODE" "$DRIVER_CLI" "$@"
fi
