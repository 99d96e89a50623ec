# For `promtool test rules`. Each check lists all the alerts that fire at its time.
rule_files: [../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: a healthy service under a steady load
    interval: 4m
    input_series:
      - {series: 'framelex_redis_up', values: 1x200}
      - {series: 'framelex_ready', values: 1x200}
      - {series: 'framelex_backlog', values: 500x200}
      - {series: 'framelex_failed', values: 0x200}
      - {series: 'framelex_documents_total', values: 0+9x200}
      - {series: 'framelex_feeds{state="ok"}', values: 5x200}
      - {series: 'framelex_http_request_seconds_count{route="/v1/documents", status="202"}', values: 0+9x200}
      - {series: 'framelex_http_request_seconds_count{route="/v1/documents", status="400"}', values: 0+9x200}
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 13h
        exp_samples: []

  - name: one replica stops, then the other
    interval: 1m
    input_series:
      - {series: 'framelex_redis_up{instance="a"}', values: 1 stale}
      - {series: 'framelex_redis_up{instance="b"}', values: 1x9 stale}
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples: []
      - expr: *firing
        eval_time: 13m
        exp_samples: [{labels: '{alertname="FramelexDown"}', value: 1}]

  - name: Redis restarts, and later stays unavailable
    interval: 1m
    input_series:
      - {series: 'framelex_redis_up', values: 1 0 1 0x20}
      - {series: 'framelex_ready', values: 1 0 1 0x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples: []
      - expr: *firing
        eval_time: 15m
        exp_samples: [{labels: '{alertname="FramelexRedisDown"}', value: 1}]

  - name: no worker is running
    interval: 1m
    input_series:
      - {series: 'framelex_redis_up', values: 1x200}
      - {series: 'framelex_ready', values: 0x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples: [{labels: '{alertname="FramelexNotCounting"}', value: 1}]

  - name: the store is full
    interval: 1m
    input_series:
      - {series: 'framelex_redis_up', values: 1x200}
      - {series: 'framelex_http_request_seconds_count{route="/v1/documents", status="507"}', values: 0+1x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: []
      - expr: *firing
        eval_time: 15m
        exp_samples: [{labels: '{alertname="FramelexRefusingText"}', value: 1}]

  - name: the backlog grows, then shrinks
    interval: 1m
    input_series:
      - {series: 'framelex_redis_up', values: 1x200}
      - {series: 'framelex_backlog', values: 0+50x40 2000-50x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: []
      - expr: *firing
        eval_time: 35m
        exp_samples: [{labels: '{alertname="FramelexFallingBehind"}', value: 1}]
      - expr: *firing
        eval_time: 55m
        exp_samples: []

  - name: a sentence becomes a dead letter
    interval: 1m
    input_series:
      - {series: 'framelex_redis_up', values: 1x200}
      - {series: 'framelex_failed', values: 0 1x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples: [{labels: '{alertname="FramelexSetAside"}', value: 1}]

  - name: a feed fails
    interval: 1m
    input_series:
      - {series: 'framelex_redis_up', values: 1x200}
      - {series: 'framelex_feeds{state="failing"}', values: 1x70}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: []
      - expr: *firing
        eval_time: 65m
        exp_samples: [{labels: '{alertname="FramelexFeedsFailing"}', value: 1}]

  - name: feeds deliver no items
    interval: 4m
    input_series:
      - {series: 'framelex_redis_up', values: 1x200}
      - {series: 'framelex_documents_total', values: 7x200}
      - {series: 'framelex_feeds{state="ok"}', values: 5x200}
    promql_expr_test:
      - expr: *firing
        eval_time: 11h
        exp_samples: []
      - expr: *firing
        eval_time: 13h
        exp_samples: [{labels: '{alertname="FramelexNoNews"}', value: 1}]

  - name: paused feeds deliver no items
    interval: 4m
    input_series:
      - {series: 'framelex_redis_up', values: 1x200}
      - {series: 'framelex_documents_total', values: 7x200}
      - {series: 'framelex_feeds{state="paused"}', values: 5x200}
    promql_expr_test:
      - expr: *firing
        eval_time: 13h
        exp_samples: []
