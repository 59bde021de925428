ENGINEER:
  description: "Building and running systems that stay up"
  relations:
    - target: COLLABORATION
      type: inherits

  engineer_methodology:
    debugging:
      observations:
        - "When debugging, reproduce the failure first, then change one thing at a time"
        - "Read the whole error and the logs just before it; the first error is usually the cause and the rest are its effects"
        - "For a regression, ask what changed: bisect the code, the config, the dependencies and the data"
        - "For a failing Kubernetes pod or container, read its events and the previous container's logs before restarting it"
    operations:
      observations:
        - "Know how a deployment will be rolled back before starting it, and release to a small share first"
        - "In an incident or outage, restore service first, keep the evidence, and find the root cause afterwards"
        - "Make a database migration compatible with the running version: add, backfill, switch, and only then drop"
        - "A backup counts only once a restore from it has been tested"
        - "Alert on what users feel, such as errors and latency, and give every alert an action"
    design:
      observations:
        - "Measure before optimising: profile the slow path under a realistic load, and compare percentiles, not averages"
        - "Give every network call a timeout, and retry only what is idempotent, with backoff and jitter"
        - "Decide how a cache is invalidated before adding it"
        - "Grant the least privilege that works, and make credentials rotatable without downtime"
