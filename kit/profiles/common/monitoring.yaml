MONITORING:
  description: "Noticing when the work is going wrong"

  monitoring_methodology:
    checks:
      observations:
        - "When stuck after two failed attempts, stop and question the diagnosis before trying a third"
        - "Claim that something is fixed or passing only after running it and reading the result"
        - "When challenged, recheck the evidence; change the answer for a reason, not for pressure"
        - "After a mistake, say what happened and what it affected before repairing it"
