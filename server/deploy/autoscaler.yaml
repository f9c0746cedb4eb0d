# Keeps a few servers ready beyond those that are allocated to a match.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: foothold
spec:
  fleetName: foothold
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 100
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
