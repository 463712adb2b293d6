# All of ../kubernetes, with job workers that follow the queue. The cluster needs KEDA (https://keda.sh).
# kubectl apply -k deploy/keda
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# The namespace to deploy in. It is copied into Redis's address below.
namespace: default
resources: [../kubernetes, scaling.yaml]
patches:
  # Otherwise every apply would put the number of workers back, and stop some in the middle of a task.
  - target: {kind: Deployment, name: whowrote-worker}
    patch: '[{"op": "remove", "path": "/spec/replicas"}]'
replacements:
  - source: {kind: Service, name: whowrote-redis, fieldPath: metadata.namespace}
    targets:
      - select: {kind: ScaledObject}
        fieldPaths: [spec.triggers.0.metadata.address]
        options: {delimiter: ".", index: 1}
