# kubectl create secret generic whowrote --from-literal=WHOWROTE_API_KEYS=KEY
# kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [api.yaml, worker.yaml, redis.yaml, storage.yaml]
images:
  # Build the Dockerfile, push the image, and name it here.
  - {name: whowrote, newName: registry.example.org/whowrote, newTag: 0.2.0}
configMapGenerator:
  - name: whowrote
    literals:
      - WHOWROTE_REDIS_URL=redis://whowrote-redis:6379/0
