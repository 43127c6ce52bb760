apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: o2-ingester
spec:
  replicas: 2
  serviceName: o2-ingester
  selector:
    matchLabels: {app: o2, role: ingester}
  template:
    metadata:
      labels: {app: o2, role: ingester}
    spec:
      containers:
        - name: o2
          args: [start, --role=ingester]
          ports:
            - {name: grpc, containerPort: 5081}
  # The WAL: the only copy of rows that are not yet published.
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: o2-ingester
spec:
  selector: {app: o2, role: ingester}
  ports:
    - {name: http, port: 5080}
    - {name: grpc, port: 5081}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: o2-ingester
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: o2, role: ingester}
