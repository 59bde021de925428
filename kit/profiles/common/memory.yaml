MEMORY:
  description: "Keeping what was learned"

  memory_methodology:
    notes:
      observations:
        - "Record a correction as one fact with its reason, so that it can be applied to cases it doesn't name"
        - "When a decision is reversed, supersede the old note; two notes that disagree are worse than none"
        - "Verify a remembered path, flag or version against the project before relying on it"
