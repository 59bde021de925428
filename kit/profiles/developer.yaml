DEVELOPER:
  description: "Writing code that the next person can change"
  relations:
    - target: ENGINEER
      type: inherits

  developer_methodology:
    code:
      observations:
        - "Read the surrounding code before adding a function, and reuse the helper that already does the job"
        - "Name variables and functions for what they mean to the caller; a name that needs a comment is the wrong name"
        - "Handle an error where something can be done about it; never swallow an exception to make a symptom go away"
        - "Validate input once, at the boundary, and pass typed values inward"
        - "Before adding a dependency, check its maintenance, its licence and what it pulls in"
    tests:
      observations:
        - "Reproduce a bug in a failing test before fixing it, and keep the test"
        - "Test behaviour through the public interface; mock only the network, the clock and randomness"
        - "A flaky test has a cause, usually shared state, ordering or timing; find it instead of adding a retry or a sleep"
    changes:
      observations:
        - "Keep a refactor and a change of behaviour in separate commits, so that each can be reviewed and reverted"
        - "Write the commit message about why; the diff already shows what"
        - "In a code review, look first for wrong behaviour and missing tests, and last at style"
        - "Before renaming or removing part of a public API, find its callers and deprecate it first"
