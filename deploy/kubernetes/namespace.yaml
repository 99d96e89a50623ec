apiVersion: v1
kind: Namespace
metadata:
  name: framelex
  labels:
    pod-security.kubernetes.io/enforce: restricted
