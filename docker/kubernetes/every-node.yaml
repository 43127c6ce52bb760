# What all roles have in common: kustomization.yaml merges it into each.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-node
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # A Service's variables, such as O2_HTTP_PORT for one named o2-http, would be taken for settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: o2
          image: o2-server
          envFrom:
            - configMapRef: {name: o2-settings}
            - secretRef: {name: o2-secrets}
          env:
            # Each WAL records its own address. A name would be cached past a restart, and lost while its pod is unready.
            - name: O2_NODE_ADVERTISED_HOST
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
          ports:
            - {name: http, containerPort: 5080}
          # An ingester opens its ports only when it has published what a crash left in its WAL.
          startupProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /livez, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          resources:
            requests: {cpu: "1", memory: 3Gi}
            limits: {memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/o2}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
