apiVersion: 1
providers:
  - name: framelex
    type: file
    options:
      path: /etc/grafana/dashboards
