# Add to .gitlab-ci.yml. It expects the StructDB package and the last release's database in the
# repository, and a baseline from `structdb lint --write-baseline`.
structdb:
  image: debian:12
  before_script:
    - apt-get update && apt-get install -y make bear gcc-arm-none-eabi ./tools/structdb_*.deb
  script:
    - bear -- make
    - structdb lint -p . --confirm --baseline structdb-baseline.json -o firmware.xml
    - structdb diff released.xml firmware.xml --messages
    - structdb report firmware.xml -o firmware.html
  artifacts:
    when: always
    paths: [firmware.xml, firmware.html]
