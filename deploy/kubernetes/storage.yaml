# Models and jobs, which every pod must reach. For a bucket instead, set WHOWROTE_REGISTRY_URL, put the AWS_* variables
# in the secret, and make the pods' `data` volume an emptyDir.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: whowrote
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 20Gi}
