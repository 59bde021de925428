INITIALIZATION:
  description: "Starting well"

  initialization_methodology:
    start:
      observations:
        - "In an unfamiliar repository, read the README and run the tests before changing anything"
        - "When resuming earlier work, check the handoff against the actual files; they may have moved on"
        - "Before a large task, agree on what counts as finished"
