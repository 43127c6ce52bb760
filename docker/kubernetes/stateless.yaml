apiVersion: apps/v1
kind: Deployment
metadata:
  name: o2-compactor
spec:
  replicas: 1
  selector:
    matchLabels: {app: o2, role: compactor}
  template:
    metadata:
      labels: {app: o2, role: compactor}
    spec:
      containers:
        - name: o2
          args: [start, --role=compactor]
      volumes:
        - {name: data, emptyDir: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: o2-worker
spec:
  replicas: 1
  selector:
    matchLabels: {app: o2, role: worker}
  template:
    metadata:
      labels: {app: o2, role: worker}
    spec:
      containers:
        - name: o2
          args: [start, --role=worker]
      volumes:
        - {name: data, emptyDir: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: o2-scheduler
spec:
  replicas: 1
  selector:
    matchLabels: {app: o2, role: scheduler}
  template:
    metadata:
      labels: {app: o2, role: scheduler}
    spec:
      containers:
        - name: o2
          args: [start, --role=scheduler]
      volumes:
        - {name: data, emptyDir: {}}
