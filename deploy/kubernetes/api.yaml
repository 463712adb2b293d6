apiVersion: apps/v1
kind: Deployment
metadata:
  name: whowrote-api
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app: whowrote, component: api}
  template:
    metadata:
      labels: {app: whowrote, component: api}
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
      # Longer than the pause before SIGTERM and WHOWROTE_DRAIN_SECONDS together.
      terminationGracePeriodSeconds: 135
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: whowrote, component: api}
      containers:
        - name: api
          image: whowrote
          command: [whowrote, serve, --bind, "0.0.0.0:8000", --no-jobs]
          ports:
            - {name: http, containerPort: 8000}
          resources:
            # There is a web worker for each CPU of the limit, and each may hold a text of the greatest length.
            requests: {cpu: "1", memory: 1Gi}
            limits: {cpu: "2", memory: 4Gi}
          startupProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # New connections keep coming until every node has taken the pod out of the Service.
            preStop:
              exec: {command: [sleep, "5"]}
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
---
apiVersion: v1
kind: Service
metadata:
  name: whowrote
spec:
  selector: {app: whowrote, component: api}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: whowrote-api
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: whowrote-api}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: whowrote-api
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: whowrote, component: api}
