# arrstack's configuration. `arrstack doctor` checks it.
# ${NAME} is read from the environment or from --env-file, so no key need be written here.

services:
  # SERVICES

  # A service can have several instances instead:
  # radarr:
  #   - {name: hd, url: "http://nas:7878", api_key: "${RADARR_API_KEY}", default: true}
  #   - {name: 4k, url: "http://nas:7879", api_key: "${RADARR_4K_API_KEY}"}

policy:
  read_only: false             # true offers no tool that changes anything
  disable_destructive: false   # true offers no delete
  # What a model can delete in an hour with no person's confirmation.
  token_delete_limit: {titles: 25, gigabytes: 1000}
  # hourly_caps: {sonarr.series_add: 50}

permissions:
  mode: confirm                # readonly | confirm | full
  confirm_scope: destructive   # destructive | write
  # fallback: approval         # what needs confirmation waits for `arrstack proposals approve`

# timezone: Europe/Amsterdam   # for air times; the system's by default
