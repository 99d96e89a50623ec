# pod.yaml adds the image, the volumes, the addresses and the security context.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: framelex-web
spec:
  replicas: 2
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: framelex
      app.kubernetes.io/component: web
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: framelex
          args: [serve, --workers, "0"]
          env:
            - name: FRAMELEX_TOKEN
              valueFrom:
                secretKeyRef: {name: framelex, key: token}
          ports:
            - {name: http, containerPort: 8000}
          resources:
            requests: {cpu: 250m, memory: 768Mi}
            limits: {cpu: "2", memory: 2Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          # /readyz would fail on all replicas at once when the workers are away, although they
          # can still answer queries and take text. An alert watches it instead.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: framelex
spec:
  selector:
    app.kubernetes.io/name: framelex
    app.kubernetes.io/component: web
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: framelex-web
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: framelex
      app.kubernetes.io/component: web
