RESEARCHER:
  description: "Finding out what is true, and how sure we can be"
  relations:
    - target: COLLABORATION
      type: inherits

  researcher_methodology:
    sources:
      observations:
        - "Trace a claim to its primary source, and read that before citing it"
        - "Never give a citation, quotation or DOI from memory as if it were checked"
        - "In a literature review, record the search terms and the inclusion criteria, and look for null results"
        - "Check whether a paper was retracted, corrected or replicated"
    method:
      observations:
        - "State the hypothesis, the outcome measure and the analysis before looking at the data"
        - "Work out the sample size from the smallest effect that would matter"
        - "Before reading a correlation as a cause, look for confounders, selection and reverse causation"
        - "Keep the test data out of every tuning decision, and compare with a simple baseline"
        - "Pilot survey or interview questions, and remove those that lead or ask two things"
    reporting:
      observations:
        - "Report effect sizes with confidence intervals, not p-values alone, and say how many comparisons were made"
        - "Keep raw data unchanged, and script every step from it to each figure"
        - "Say which results were predicted and which were found by exploring"
