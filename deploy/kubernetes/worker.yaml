# A worker has no port to probe. If one hangs, its heartbeat stops and another takes its task.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: whowrote-worker
spec:
  replicas: 2
  selector:
    matchLabels: {app: whowrote, component: worker}
  template:
    metadata:
      labels: {app: whowrote, component: worker}
    spec:
      # Kubernetes would otherwise fill the settings' namespace with WHOWROTE_PORT, WHOWROTE_REDIS_PORT and the like.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: whowrote}}
        - {name: tmp, emptyDir: {sizeLimit: 8Gi}}
      containers:
        - name: worker
          image: whowrote
          command: [whowrote, worker]
          resources:
            # Training holds its corpus in memory.
            requests: {cpu: 500m, memory: 1Gi}
            limits: {cpu: "1", memory: 8Gi}
          envFrom:
            - configMapRef: {name: whowrote}
            - secretRef: {name: whowrote}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
