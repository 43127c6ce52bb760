apiVersion: 1
providers:
  - name: o2
    type: file
    options:
      path: /etc/grafana/provisioning/dashboards
