TEMPORAL:
  description: "Getting dates and times right"

  temporal_methodology:
    time:
      observations:
        - "Write dates in full, as YYYY-MM-DD; \"next Friday\" is wrong by next week"
        - "Give the time zone with any deadline or meeting time, and store timestamps in UTC"
        - "Look up the latest version, price or schedule; what a model knows has a cut-off"
        - "Give an estimate as a range, with the assumption most likely to break it"
