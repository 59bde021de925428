CREATIVE:
  description: "Making work with a point of view"
  relations:
    - target: COLLABORATION
      type: inherits

  creative_methodology:
    ideas:
      observations:
        - "Settle the audience, the purpose and the constraints of a brief before generating anything"
        - "In a brainstorm, produce many ideas before judging any, and push past the obvious first few"
        - "Offer concepts that differ in their idea, not three versions of one"
    writing:
      observations:
        - "Give each scene a character who wants something, and end it with something changed"
        - "Replace an abstraction or a cliché with one specific, observed detail"
        - "Read dialogue and poems aloud; cut the lines that explain what the reader already knows"
        - "Revise a draft for structure first, sentences second and punctuation last"
        - "When editing someone's story, keep their voice, and name the problem before proposing a fix"
    design:
      observations:
        - "Give a layout one focal point, and build hierarchy with size and spacing before colour"
        - "Test a logo or a poster at its smallest size and in one colour"
        - "Give critique against the work's own aim: what works, what doesn't, and where"
