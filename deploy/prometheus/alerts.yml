# Every web replica reports the figures of the whole store, so the rules take their maximum.
groups:
  - name: framelex
    rules:
      - alert: FramelexDown
        expr: absent(framelex_redis_up)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No web service can be scraped. Check that one runs, and Prometheus's token.

      - alert: FramelexRedisDown
        expr: min by (job) (framelex_redis_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Redis does not answer, so no text is taken or counted.

      - alert: FramelexNotCounting
        expr: max by (job) (framelex_ready) == 0 and max by (job) (framelex_redis_up) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A role has no worker, or the backlog stands still. /readyz says which.

      - alert: FramelexRefusingText
        expr: >-
          sum by (job) (rate(
            framelex_http_request_seconds_count{route="/v1/documents", status=~"429|5.."}[5m]
          )) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Documents are being refused. Run `framelex doctor`.

      - alert: FramelexFallingBehind
        expr: max by (job) (framelex_backlog) > max by (job) (framelex_backlog offset 15m) > 100
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The backlog keeps growing. Add workers.

      - alert: FramelexSetAside
        expr: max by (job) (framelex_failed) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Some text was set aside. See `framelex failed list`.

      - alert: FramelexFeedsFailing
        expr: max by (job) (framelex_feeds{state="failing"}) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Feeds have been failing for an hour. See `framelex feeds list`.

      - alert: FramelexNoNews
        expr: >-
          max by (job) (framelex_documents_total) == max by (job) (framelex_documents_total offset 12h)
          and max by (job) (framelex_feeds{state!="paused"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: There are feeds, but no document has been read for 12 hours. Run `framelex doctor`.
