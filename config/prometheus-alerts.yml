# Alert rules for one cluster whose nodes are scraped under job="quorate".
groups:
  - name: quorate
    rules:
      - alert: QuorateNoActiveController
        # With every controller down there is nothing to sum.
        expr: >
          sum by (job) (kafka_controller_kafkacontroller_activecontrollercount) == 0
          or absent(kafka_controller_kafkacontroller_activecontrollercount{job="quorate"})
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: No controller is active, so metadata cannot change. Run `quorate metadata-quorum health`.
      - alert: QuorateCommitsStalled
        expr: quorate_node_commit_stall_seconds > 5
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} sees nothing commit. Run `quorate metadata-quorum health`."
      - alert: QuorateDiskFull
        expr: quorate_node_disk_full > 0
        labels: {severity: critical}
        annotations:
          summary: "The disk of {{ $labels.instance }} is full, so it stores nothing. Make room."
      - alert: QuorateHeapNearlyFull
        expr: quorate_node_metadata_bytes >= 0.8 * quorate_node_metadata_limit_bytes
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has little room for more metadata. Plan a larger heap."
      - alert: QuorateHeapFull
        expr: quorate_node_metadata_bytes >= 0.95 * quorate_node_metadata_limit_bytes
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has no room for more metadata. Restart with a larger heap, or delete topics."
      - alert: QuorateNodeStuck
        expr: quorate_node_loop_silence_seconds > 5
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is stuck in one step. Take a thread dump, and restart it."
      - alert: QuorateRivalHistory
        expr: quorate_node_rival_history > 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has met a rival history and serves nothing. Read its log before you empty any disk."
      - alert: QuorateAwaitingPeers
        expr: quorate_node_awaiting_peers > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is blank, and waits for its peers. Its log names them."
      - alert: QuorateVoterListChanging
        expr: quorate_node_voter_list_changing > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "A change of controller.quorum.voters is unfinished on {{ $labels.instance }}. Give every controller one list."
      - alert: QuorateNodeDown
        expr: up{job="quorate"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes."
      - alert: QuorateVoterDown
        expr: quorate_voter_silence_seconds > 10 or quorate_voter_silence_seconds < 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Voter {{ $labels.voter }} is not fetching, so the quorum can take one failure fewer."
      - alert: QuorateVoterLagging
        expr: quorate_voter_lag_records > 100000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Voter {{ $labels.voter }} is {{ $value }} records behind the leader."
      - alert: QuorateNodeInRepair
        expr: quorate_node_in_repair == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} found its disk damaged and does not vote. Read its log."
      - alert: QuorateFrequentElections
        expr: delta(kafka_server_raft_metrics_current_epoch[15m]) > 5
        labels: {severity: warning}
        annotations:
          summary: The leader keeps changing. Look for pauses, packet loss or a stalling disk.
      - alert: QuorateSlowDisk
        expr: histogram_quantile(0.99, rate(quorate_sync_latency_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Syncs on {{ $labels.instance }} take over 100 ms."
      - alert: QuorateSlowRaftLoop
        expr: quorate_loops_raft_turn_max_ms > 250
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The Raft loop of {{ $labels.instance }} stalls for {{ $value }} ms, which risks an election. Its log says what ran."
      - alert: QuorateSlowStateLoop
        expr: quorate_loops_state_turn_max_ms > 1000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The state loop of {{ $labels.instance }} stalls for {{ $value }} ms, and ISR changes wait. Its log says what ran."
      - alert: QuorateOfflinePartitions
        expr: max by (job) (kafka_controller_kafkacontroller_offlinepartitionscount) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} partitions have no leader."
      - alert: QuoratePartitionsUnderMinIsr
        expr: max by (job) (quorate_partitions_under_min_isr) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} partitions are below min.insync.replicas, and refuse writes with acks=all."
      - alert: QuoratePartitionsUnderReplicated
        expr: max by (job) (quorate_partitions_under_replicated) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} partitions have a replica out of sync."
      - alert: QuorateFencedBrokers
        expr: max by (job) (kafka_controller_kafkacontroller_fencedbrokercount) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} brokers are fenced. Start them, or unregister those that are gone for good."
      - alert: QuorateUncleanElection
        expr: max by (job) (increase(kafka_controller_controllerstats_uncleanleaderelections_total[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: "An unclean election may have lost messages. The controllers' logs name the partitions."
      - alert: QuorateEligibleReplicaElection
        expr: >
          max by (job) (increase(kafka_controller_controllerstats_electionfromeligibleleaderreplicas_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Partitions lost every in-sync replica, and eligible ones took over. The controllers' logs name them."
      - alert: QuorateStaleCache
        expr: kafka_server_broker_metadata_metrics_last_applied_record_lag_ms > 30000
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has had no news from the quorum for over 30 s."
