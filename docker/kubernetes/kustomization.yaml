# kubectl apply -k docker/kubernetes, once the image, the settings and the Secret are yours: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [ingester.yaml, coordinator.yaml, stateless.yaml]

images:
  - name: o2-server
    newName: images.example.com/o2-server
    newTag: 0.1.0

configMapGenerator:
  - name: o2-settings
    literals:
      - O2_CATALOG_URL=jdbc:postgresql://db.example.com/o2
      - O2_CATALOG_USER=o2
      - O2_STORE_URL=s3://bucket/prefix
      - O2_S3_REGION=us-east-1
      - O2_TLS_HOST_NAMES=o2-coordinator
      - O2_NODE_SHUTDOWN_DELAY=5s

patches:
  - path: every-node.yaml
    target:
      kind: StatefulSet|Deployment
