# pod.yaml adds the image, the volumes, the addresses and the security context.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: framelex-worker
spec:
  replicas: 2
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: framelex
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: framelex
          args: [worker, --workers, "1"]
          resources:
            requests: {cpu: "1", memory: 768Mi}
            limits: {cpu: "2", memory: 2Gi}
          # No liveness probe: the command itself replaces a worker that dies or hangs.
          readinessProbe:
            exec:
              command: [framelex, status, --json]
            periodSeconds: 30
            timeoutSeconds: 20
