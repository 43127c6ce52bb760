# One replica: every call of a query must reach the coordinator that took it.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: o2-coordinator
spec:
  replicas: 1
  serviceName: o2-coordinator
  selector:
    matchLabels: {app: o2, role: coordinator}
  template:
    metadata:
      labels: {app: o2, role: coordinator}
    spec:
      containers:
        - name: o2
          args: [start, --role=coordinator]
          ports:
            - {name: sql, containerPort: 8443}
  # The certificate that clients trust, and the cache of the bucket.
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: o2-coordinator
spec:
  selector: {app: o2, role: coordinator}
  ports:
    - {name: http, port: 5080}
    - {name: sql, port: 8443}
