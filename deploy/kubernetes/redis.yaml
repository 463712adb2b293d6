# Counts can give a short text away, so Redis writes nothing to disk and only whowrote's pods reach it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: whowrote-redis
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: whowrote, component: redis}
  template:
    metadata:
      labels: {app: whowrote, component: redis}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7-alpine
          # When it is full, volatile-lru drops only keys that expire, which the job queue does not.
          command: [redis-server, --save, "", --appendonly, "no", --maxmemory, 256mb, --maxmemory-policy, volatile-lru]
          ports:
            - {name: redis, containerPort: 6379}
          resources:
            requests: {cpu: 100m, memory: 384Mi}
            limits: {memory: 512Mi}
          readinessProbe:
            exec: {command: [redis-cli, ping]}
            timeoutSeconds: 5
          livenessProbe:
            exec: {command: [redis-cli, ping]}
            timeoutSeconds: 5
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: whowrote-redis
spec:
  selector: {app: whowrote, component: redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: whowrote-redis
spec:
  podSelector:
    matchLabels: {app: whowrote, component: redis}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: whowrote}
      ports:
        - {port: redis}
