global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: framelex
    authorization:
      credentials_file: /run/secrets/token
    static_configs:
      - targets: ["web:8000"]
