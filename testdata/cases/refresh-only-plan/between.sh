set -euo pipefail
rm out/web.conf
