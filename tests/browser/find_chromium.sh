#!/bin/sh
# Prints the path of Chromium. Run as root on Debian, it installs one if there is none.
set -eu

if [ -n "${CHROMIUM:-}" ]; then
    echo "$CHROMIUM"
    exit
fi
for name in chromium chromium-browser google-chrome; do
    if command -v "$name"; then exit; fi
done
if [ "$(id -u)" = 0 ] && command -v apt-get > /dev/null; then
    apt-get update >&2
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        chromium fonts-dejavu-core fonts-liberation >&2
    command -v chromium
else
    echo 'The browser tests need Chromium. On Debian: sudo apt-get install chromium' >&2
    echo 'Or name one: make test-browser CHROMIUM=/path/to/chrome' >&2
    exit 1
fi
