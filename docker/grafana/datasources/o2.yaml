apiVersion: 1
datasources:
  - name: o2
    uid: o2
    type: trino-datasource
    isDefault: true
    url: https://coordinator:8443
    basicAuth: true
    basicAuthUser: grafana
    jsonData:
      tlsAuthWithCACert: true
    secureJsonData:
      basicAuthPassword: $__file{/etc/o2/token}
      tlsCACert: $__file{/etc/o2/certificate.pem}
