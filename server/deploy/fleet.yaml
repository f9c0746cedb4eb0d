# Build the Dockerfile, push the image and name it below. Then make the servers' key and the
# matchmaker's, as docs/hosting.md shows, and: kubectl apply -f fleet.yaml -f autoscaler.yaml
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: foothold
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          protocol: UDP # TCPUDP for browsers
          containerPort: 7777
      health:
        initialDelaySeconds: 30 # to load the level
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          capacity: 32
      template:
        spec:
          # A Service named foothold would otherwise set FOOTHOLD_PORT.
          enableServiceLinks: false
          terminationGracePeriodSeconds: 75 # longer than FOOTHOLD_DRAIN
          securityContext:
            fsGroup: 10001
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: foothold-server
              image: foothold-server:latest
              imagePullPolicy: IfNotPresent
              env:
                - {name: FOOTHOLD_MAX_PLAYERS, value: "32"}
                - {name: FOOTHOLD_KEY_FILE, value: /etc/foothold/server.key}
                - {name: FOOTHOLD_TOKEN_ISSUER, value: /etc/foothold/issuer.pub}
                - {name: FOOTHOLD_STOP_WHEN_EMPTY, value: "30"}
                - {name: FOOTHOLD_DRAIN, value: "60"}
                - {name: FOOTHOLD_LOG_FORMAT, value: json}
                - {name: FOOTHOLD_METRICS, value: "0.0.0.0:9777"}
                # For browsers, with the folder of `make web` copied to /web in your image:
                # - {name: FOOTHOLD_WEB, value: "0.0.0.0:7777"}
                # - {name: FOOTHOLD_WEB_ROOT, value: /web}
              ports:
                - {name: metrics, containerPort: 9777}
              resources:
                requests: {cpu: 100m, memory: 64Mi}
                limits: {memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                runAsUser: 10001
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - {name: keys, mountPath: /etc/foothold, readOnly: true}
                - {name: state, mountPath: /var/lib/foothold}
                - {name: scratch, mountPath: /tmp}
          volumes:
            - name: keys
              secret: {secretName: foothold-keys, defaultMode: 288} # 0440
            - {name: state, emptyDir: {}}
            - {name: scratch, emptyDir: {}}
