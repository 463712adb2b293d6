apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: whowrote-worker
spec:
  scaleTargetRef: {name: whowrote-worker}
  # Never none: it takes a worker to queue retries, send callbacks, and fill the queue again after Redis was emptied.
  minReplicaCount: 1
  maxReplicaCount: 10
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # A running task is not in the list, and a worker that is stopped hands its task back to be started again.
        scaleDown:
          # The longest that Kubernetes allows.
          stabilizationWindowSeconds: 3600
          policies:
            - {type: Pods, value: 1, periodSeconds: 600}
  triggers:
    - type: redis
      metadata:
        # In full, because KEDA's operator asks from its own namespace.
        address: whowrote-redis.NAMESPACE.svc.cluster.local:6379
        databaseIndex: "0"
        listName: huey.redis.whowrote
        # Waiting tasks for each worker.
        listLength: "1"
---
# Policies add up, so this admits KEDA's operator as well as whowrote's pods.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: whowrote-redis-keda
spec:
  podSelector:
    matchLabels: {app: whowrote, component: redis}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: keda}
          podSelector:
            matchLabels: {app: keda-operator}
      ports:
        - {port: redis}
