# Every worker appends the text that it counts; `backup` and `rebuild` need all of it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: framelex-data
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 20Gi
