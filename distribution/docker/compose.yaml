# Three controllers on a network of their own. The listeners are plaintext, so no port is published.
#   docker compose -f distribution/docker/compose.yaml up -d
name: quorate

x-controller: &controller
  build:
    context: ../..
    dockerfile: distribution/docker/Dockerfile
  restart: on-failure

x-settings: &settings
  CLUSTER_ID: quorate-compose-sample
  QUORATE_PROCESS_ROLES: controller
  QUORATE_CONTROLLER_LISTENER_NAMES: CONTROLLER
  QUORATE_CONTROLLER_QUORUM_VOTERS: 1@controller-1:9093,2@controller-2:9093,3@controller-3:9093

services:
  controller-1:
    <<: *controller
    environment:
      <<: *settings
      QUORATE_NODE_ID: 1
      QUORATE_LISTENERS: CONTROLLER://controller-1:9093
    volumes:
      - data-1:/var/lib/quorate
  controller-2:
    <<: *controller
    environment:
      <<: *settings
      QUORATE_NODE_ID: 2
      QUORATE_LISTENERS: CONTROLLER://controller-2:9093
    volumes:
      - data-2:/var/lib/quorate
  controller-3:
    <<: *controller
    environment:
      <<: *settings
      QUORATE_NODE_ID: 3
      QUORATE_LISTENERS: CONTROLLER://controller-3:9093
    volumes:
      - data-3:/var/lib/quorate

volumes:
  data-1:
  data-2:
  data-3:
