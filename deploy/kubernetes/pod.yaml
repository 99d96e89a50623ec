# What the pods of both deployments have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  minReadySeconds: 30 # A rollout halts at pods that end soon after their start.
  template:
    spec:
      automountServiceAccountToken: false
      # Otherwise the service `framelex` sets FRAMELEX_PORT, to an address.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      initContainers:
        # The cache must be writable, and the image is not.
        - name: cache
          image: framelex
          command: [cp, -R, /var/cache/framelex/., /cache]
          volumeMounts:
            - {name: cache, mountPath: /cache}
          resources:
            requests: {cpu: 100m, memory: 64Mi}
            limits: {cpu: "1", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      containers:
        - name: framelex
          image: framelex
          env:
            - name: FRAMELEX_REDIS
              valueFrom:
                secretKeyRef: {name: framelex, key: redis}
            - name: FRAMELEX_BROKER
              valueFrom:
                secretKeyRef: {name: framelex, key: broker}
          volumeMounts:
            - {name: data, mountPath: /var/lib/framelex}
            - {name: cache, mountPath: /var/cache/framelex}
            - {name: tmp, mountPath: /tmp}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: framelex-data
        - name: cache
          emptyDir: {}
        - name: tmp
          emptyDir: {}
