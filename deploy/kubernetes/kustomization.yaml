# Needs a Redis, a Kafka and the secret `framelex`. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: framelex
resources:
  - namespace.yaml
  - data.yaml
  - worker.yaml
  - web.yaml
patches:
  - path: pod.yaml
    target:
      kind: Deployment
images:
  - name: framelex
    newName: framelex # Where you have pushed the image.
    newTag: 0.2.0
